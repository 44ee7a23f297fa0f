import { describe, expect, it } from "vitest";
import { parseAccessLog } from "./nginx.js";

const LINE =
  '{"url":"https://a.test/f","protocol":"HTTP/3.0","status":"200","bodyBytes":5000000000,"connection":"4000-192.0.2.1"}\n';

describe("nginx's access log", () => {
  it("gives exchanges in the harness's own terms", () => {
    expect(parseAccessLog(LINE)).toEqual([
      { url: "https://a.test/f", protocol: "h3", status: 200, bodyBytes: 5e9, connection: "4000-192.0.2.1" },
    ]);
  });

  it("leaves out a line that is still being written, wherever it ends", () => {
    for (let length = 0; length < LINE.length; length++)
      expect(parseAccessLog(LINE + LINE.slice(0, length))).toHaveLength(1);
    expect(parseAccessLog("")).toEqual([]);
  });

  it("reads the status 000 of a request that was never answered", () => {
    expect(parseAccessLog(LINE.replace('"200"', '"000"'))).toMatchObject([{ status: 0 }]);
  });
});
