export interface DeviceCounters {
  readonly receivedBytes: number;
  readonly receivedPackets: number;
  /** With those that the card had no room for. */
  readonly receiveDrops: number;
  readonly sentBytes: number;
  readonly sentPackets: number;
  readonly sendDrops: number;
}

/** `/proc/net/dev`, by device. */
export function deviceCounters(text: string): Record<string, DeviceCounters> {
  const rows = [...text.matchAll(/^\s*(\S+):\s*(\d.*)$/gm)];
  return Object.fromEntries(
    rows.map(([, device, columns = ""]) => {
      const column = (index: number): number => Number(columns.split(/\s+/)[index]);
      return [
        device,
        {
          receivedBytes: column(0),
          receivedPackets: column(1),
          receiveDrops: column(3),
          sentBytes: column(8),
          sentPackets: column(9),
          sendDrops: column(11),
        },
      ];
    }),
  );
}

/** `/proc/net/snmp` or `netstat`, in which a line of names precedes each line of values: `{ UdpInErrors: 0 }`. */
export function protocolCounters(text: string): Record<string, number> {
  const pairs = [...text.matchAll(/^(\w+): (.*)\n\1: (.*)$/gm)];
  return Object.fromEntries(
    pairs.flatMap(([, protocol, names = "", values = ""]) => {
      const numbers = values.split(" ").map(Number);
      return names.split(" ").map((name, index) => [`${protocol}${name}`, Number(numbers[index])] as const);
    }),
  );
}
