"""`python -m quicgap.publish TEMPLATES DIR` prints its progress, or an `error`, as lines of JSON."""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock

import nbformat

from quicgap import FolderError, load
from quicgap.publish.choice import Choice, choose
from quicgap.publish.copies import bind, figures_of, places, remove_old_figures, write_atomically
from quicgap.publish.kernel import Kernel, kernel_in
from quicgap.publish.pages import Written, index_page, notebook_page

#: Each holds pandas and matplotlib, about 200 MB.
_MOST_KERNELS = 4
_BAD_INPUT, _MACHINE_LACKS = 2, 3
_exporting = Lock()


def _write(kernel: Kernel, templates: Path, folder: Path, choice: Choice) -> Written:
    notebook = bind(templates, choice)
    remove_old_figures(places(folder, choice.stem)[0], folder / "figures" / choice.stem)
    error = kernel.execute(notebook)
    # Looked at again, since a notebook that is open in Jupyter may have been saved meanwhile.
    path, kept = places(folder, choice.stem)
    written = Written(
        name=choice.template,
        run=choice.run,
        title=choice.title,
        html=f"{choice.stem}.html",
        notebook=path.name,
        figures=[f"figures/{choice.stem}/{name}" for name in figures_of(notebook)],
        kept=[each.name for each in kept],
        error=error,
    )
    write_atomically(path, nbformat.writes(notebook))
    with _exporting:
        write_atomically(folder / written["html"], notebook_page(notebook, written))
        print(json.dumps({"notebook": written}), flush=True)
    return written


def publish(templates: Path, source: Path) -> None:
    opened = load(source)
    choices = choose(opened)
    folder = opened.path / "notebooks"
    folder.mkdir(exist_ok=True)
    print(json.dumps({"stems": [choice.stem for choice in choices]}), flush=True)
    waiting: SimpleQueue[Choice] = SimpleQueue()
    for choice in choices:
        waiting.put(choice)
    done: dict[Choice, Written] = {}
    stopped = Event()

    def work() -> None:
        with kernel_in(folder) as kernel:
            while not stopped.is_set():
                try:
                    choice = waiting.get_nowait()
                except Empty:
                    return
                done[choice] = _write(kernel, templates, folder, choice)

    kernels = max(1, min(len(choices), os.cpu_count() or 1, _MOST_KERNELS))
    with ThreadPoolExecutor(kernels) as pool:
        try:
            for worker in [pool.submit(work) for _ in range(kernels)]:
                worker.result()
        finally:
            stopped.set()
    write_atomically(
        folder / "index.html", index_page(opened.title, opened.notes, [done[each] for each in choices])
    )


def main(arguments: list[str]) -> int:
    # As for Ctrl-C: the kernels are stopped, and no file is left half written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    templates, source = map(Path, arguments)
    try:
        publish(templates, source)
    except (FolderError, OSError) as error:
        print(json.dumps({"error": str(error)}), flush=True)
        return _BAD_INPUT if isinstance(error, FolderError) else _MACHINE_LACKS
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
