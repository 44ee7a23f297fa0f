import { createServer, type IncomingHttpHeaders } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";

export const COOKIE = "session=cookie-secret";
export const PASSWORD = "typed-secret";
export const LATIN_1_TEXT = Buffer.from("Grüße aus Köln, à bientôt", "latin1");

export interface LiveRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  /** Of the body that was sent back. */
  readonly sentBytes: number;
}

export interface LiveSite extends AsyncDisposable {
  /** It redirects to the page. */
  readonly url: string;
  readonly origins: readonly string[];
  readonly requests: LiveRequest[];
}

const filler = Array.from({ length: 2000 }, (_, index) => (index * 7919) % 10007).join(" ");
const square = (colour: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="120"><rect width="120" height="120" fill="${colour}"/></svg>`;
const typed = (type: string, body: string | Buffer, headers = {}) => ({
  headers: { "content-type": type, ...headers },
  body,
});
const html = (body: string) =>
  typed("text/html; charset=utf-8", `<!doctype html><link rel="icon" href="data:,">${body}`);

/** The open frame keeps the load event back until the fetches have changed the page. */
const script = (api: string) => `/* ${filler} */
const show = (text) => document.body.append(Object.assign(document.createElement("p"), { textContent: text }));
show("The script ran.");
const gate = document.body.appendChild(Object.assign(document.createElement("iframe"), { hidden: true }));
gate.contentDocument.open();
(async () => {
  show(await (await fetch("${api}/echo?r=" + Math.random() + "&t=" + Date.now())).text());
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
  show(await (await fetch("${api}/submit", post)).text());
  show(new TextDecoder("latin1").decode(await (await fetch("/latin-1.txt")).arrayBuffer()));
})().finally(() => gate.contentDocument.close());`;

function answer({ pathname, search }: URL, { method, headers }, [, cdn, api]: readonly string[]) {
  const cors = { "access-control-allow-origin": "*", "access-control-allow-headers": "content-type" };
  if (method === "OPTIONS") return { status: 204, headers: cors };
  switch (pathname) {
    case "/":
      return { status: 302, headers: { location: "/home?lang=en", "set-cookie": COOKIE } };
    case "/home": {
      const page = html(`<link rel="stylesheet" href="${cdn}/style.css?v=2"><h1>A live site</h1>
        <img src="${api}/square.svg"><iframe src="${cdn}/frame"></iframe><script src="${cdn}/app.js"></script>`);
      return { headers: { ...page.headers, "content-encoding": "gzip" }, body: gzipSync(page.body) };
    }
    case "/style.css": {
      const css = gzipSync(`/* ${filler} */ body { background: #cde; font: 24px sans-serif }`);
      return { ...typed("text/css", css, { "content-encoding": "gzip" }), isChunked: true };
    }
    case "/app.js":
      return typed("text/javascript", brotliCompressSync(script(api)), { "content-encoding": "br" });
    case "/frame":
      return html(`<img src="${cdn}/framed.svg">`);
    case "/square.svg":
      return typed("image/svg+xml", square("crimson"));
    case "/framed.svg":
      return typed("image/svg+xml", square("teal"));
    case "/echo":
      // Without the time, which is that of each recording.
      return typed("text/plain", `Asked with ${search.split("&")[0]}`, cors);
    case "/submit":
      return typed("text/plain", "Posted.", cors);
    case "/latin-1.txt":
      return typed("text/plain; charset=iso-8859-1", LATIN_1_TEXT);

    // The page asks for none of these.
    case "/plain":
      return html("<h1>Plain</h1>");
    case "/private":
      return headers.authorization === `Basic ${btoa(`me:${PASSWORD}`)}`
        ? html('<img src="/square.svg">')
        : { status: 401, headers: { "www-authenticate": 'Basic realm="site"' }, body: "Who are you?" };
    case "/download":
      return typed("application/zip", "PK", { "content-disposition": "attachment" });
    case "/streams":
      return html('<script>new EventSource("/events"); fetch("/endless")</script>');
    case "/flaky":
      return html('<script>fetch("/broken")</script>');
    case "/broken":
      return { ...typed("text/plain", filler), isEndless: true };
    case "/events":
      return { ...typed("text/event-stream", "data: 1\n\n"), isEndless: true };
    case "/endless":
      return { ...typed("text/html", filler), isEndless: true };
    default:
      return { status: 404, body: "Not here." };
  }
}

/** A page with two third parties, each on a loopback port of its own. */
export async function startLiveSite(): Promise<LiveSite> {
  const origins: string[] = [];
  const requests: LiveRequest[] = [];
  const servers = [0, 1, 2].map((index) =>
    createServer((request, response) => {
      const url = new URL(request.url, origins[index]);
      const { status = 200, headers, body = "", isChunked, isEndless } = answer(url, request, origins);
      const sentBytes = Buffer.byteLength(body);
      requests.push({ method: request.method, url: url.href, headers: request.headers, sentBytes });
      response.writeHead(status, {
        ...headers,
        ...(isChunked || isEndless ? {} : { "content-length": sentBytes }),
      });
      if (isEndless) response.write(body, () => url.pathname === "/broken" && response.socket.end());
      else response.end(body);
    }),
  );
  for (const server of servers) {
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    origins.push(`http://127.0.0.1:${server.address().port}`);
  }
  return {
    url: `${origins[0]}/`,
    origins,
    requests,
    async [Symbol.asyncDispose]() {
      const closed = servers.map((server) => new Promise((resolve) => server.close(resolve)));
      for (const server of servers) server.closeAllConnections();
      await Promise.all(closed);
    },
  };
}
