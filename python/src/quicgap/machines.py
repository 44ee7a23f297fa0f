"""What `run.json` says of the machines that a run was measured on."""

import pandas as pd

from quicgap.files import Json


def _hardware(environment: Json) -> Json:
    facts = {name: environment.get(name) for name in ("cpu", "kernel", "memoryBytes", "fidelity")}
    for account, cores in environment.get("cores", {}).items():
        facts[f"{account} cores"] = " ".join(map(str, cores))
    return facts


def environment_frame(header: Json) -> pd.DataFrame:
    environments = [each["environment"] for each in header.get("machines") or [header]]
    facts = (fact for each in environments for fact in (_hardware(each) | each.get("versions", {})).items())
    return pd.DataFrame(list(dict.fromkeys(facts)), columns=["what", "value"])


def machine_frame(header: Json) -> pd.DataFrame:
    rows = [
        {"machine": each["id"], "host": each["host"], **_hardware(each["environment"])}
        for each in header.get("machines", [])
    ]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["machine", "host"])
