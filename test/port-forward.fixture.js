// Stands where `adb forward` does: node port-forward.fixture.js ADDRESS PORT BROWSER_PORT [REFUSED_METHOD]
import { createServer, get } from "node:http";
import { WebSocket, WebSocketServer } from "ws";

const [address, port, browserPort, refusedMethod] = process.argv.slice(2);
const browser = `127.0.0.1:${browserPort}`;

const server = createServer((request, response) =>
  get(`http://${browser}${request.url}`, { headers: request.headers }, (answer) => answer.pipe(response)).on(
    "error",
    () => response.destroy(),
  ),
);

new WebSocketServer({ server }).on("connection", (outer, request) => {
  const inner = new WebSocket(`ws://${browser}${request.url}`, { headers: { Host: request.headers.host } });
  outer.pause();
  inner.on("open", () => outer.resume());
  inner.on("message", (data) => outer.send(String(data)));
  outer.on("message", (data) => {
    const { id, sessionId, method } = JSON.parse(String(data));
    const error = { code: -32000, message: "Failed to create browser context." };
    if (method === refusedMethod) outer.send(JSON.stringify({ id, sessionId, error }));
    else inner.send(String(data));
  });
  for (const event of ["close", "error"]) {
    inner.on(event, () => outer.terminate());
    outer.on(event, () => inner.terminate());
  }
});

server.listen(Number(port), address, () => process.stdout.write("listening\n"));
