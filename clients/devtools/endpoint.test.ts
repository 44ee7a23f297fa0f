import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { InputError } from "../../harness/errors.js";
import { AttachedBrowser } from "./attached-browser.js";
import { type Endpoint, parseEndpoint, socketUrlOf } from "./endpoint.js";

const NEVER = new AbortController().signal;

async function answering(body: string): Promise<Endpoint> {
  const server = createServer((_request, response) => response.end(body)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return parseEndpoint(`devtools://127.0.0.1:${Reflect.get(Object(server.address()), "port")}`);
}

describe("a DevTools endpoint", () => {
  it("is a name or an address, with a port", () => {
    expect(parseEndpoint("devtools://[::1]:9222/")).toEqual({
      name: "devtools://[::1]:9222",
      host: "[::1]",
      port: 9222,
    });
    for (const rest of ["", "phone", "phone:0", "phone:65536", "me@phone:1", "phone:1/json", "[1]:1"])
      expect(() => parseEndpoint(`devtools://${rest}`)).toThrow(InputError);
  });

  it("is read as it was written, or refused", () => {
    const text = fc.string({ unit: fc.constantFrom(..."a1:.@/[]# "), maxLength: 6 });
    fc.assert(
      fc.property(text, (host) => {
        try {
          expect(parseEndpoint(`devtools://${host}:80`)).toMatchObject({ host, port: 80 });
          expect(host).not.toMatch(/[@/# ]/);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
        }
      }),
      { seed: 1 },
    );
  });

  it("is spoken to where the user said, whatever address it gives for itself", async () => {
    const endpoint = await answering('{"webSocketDebuggerUrl": "ws://localhost/devtools/browser"}');
    expect(await socketUrlOf(endpoint, NEVER)).toBe(`ws://127.0.0.1:${endpoint.port}/devtools/browser`);
  });

  it.each([
    ["<h1>Welcome</h1>", "what answers there is no DevTools endpoint"],
    ['{"webSocketDebuggerUrl": "ws://localhost/devtools/browser"}', "Unexpected server response: 200"],
  ])("that answers everything with %s is named", async (body, cause) => {
    const endpoint = await answering(body);
    const error = await AttachedBrowser.at(endpoint, NEVER).catch((thrown) => thrown);
    expect(error.message).toContain(endpoint.name);
    expect(error.message).toContain(cause);
  });
});
