//! Blocks of pcapng.

use super::wire::{Order, START_SECONDS, frame};

pub struct Pcapng {
    pub file: Vec<u8>,
    order: Order,
    /// The link type and the ticks per second of each.
    interfaces: Vec<(u16, u64)>,
}

impl Pcapng {
    pub fn section(order: Order) -> Self {
        let mut section = Self { file: Vec::new(), order, interfaces: Vec::new() };
        section
            .block(0x0a0d_0d0a, &[order.u32s(&[0x1a2b_3c4d]), order.u16s(&[1, 0]), vec![0xff; 8]].concat());
        section
    }

    pub fn block(&mut self, kind: u32, body: &[u8]) -> &mut Self {
        let padded = body.len().next_multiple_of(4);
        self.file.extend(self.order.u32s(&[kind, padded as u32 + 12]));
        self.file.extend([body, &vec![0; padded - body.len()]].concat());
        self.file.extend(self.order.u32s(&[padded as u32 + 12]));
        self
    }

    /// `resolution` is the value of if_tsresol.
    pub fn interface(&mut self, link_type: u16, resolution: Option<u8>) -> &mut Self {
        let order = self.order;
        let mut body = [order.u16s(&[link_type, 0, 0, 0, 2, 5]), b"veth0\0\0\0".to_vec()].concat();
        if let Some(resolution) = resolution {
            body.extend([order.u16s(&[9, 1]), vec![resolution, 0, 0, 0]].concat());
        }
        let power = resolution.unwrap_or(6);
        self.interfaces
            .push((link_type, if power < 0x80 { 10u64.pow(power.into()) } else { 1 << (power - 0x80) }));
        self.block(1, &[body, vec![0; 4]].concat())
    }

    pub fn secrets(&mut self, keylog: &str) -> &mut Self {
        self.block(10, &[&self.order.u32s(&[0x544c_534b, keylog.len() as u32]), keylog.as_bytes()].concat())
    }

    pub fn packets(&mut self, interface: u32, packets: &[(u64, Vec<u8>)]) -> &mut Self {
        let (link_type, ticks_per_second) = self.interfaces[interface as usize];
        for (time_us, packet) in packets {
            let ticks = START_SECONDS * ticks_per_second + time_us * ticks_per_second / 1_000_000;
            let frame = frame(link_type, packet);
            let fields =
                [interface, (ticks >> 32) as u32, ticks as u32, frame.len() as u32, frame.len() as u32];
            self.block(6, &[self.order.u32s(&fields), frame].concat());
        }
        self
    }

    pub fn simple_packets(&mut self, packets: &[(u64, Vec<u8>)]) -> &mut Self {
        for (_, packet) in packets {
            let frame = frame(self.interfaces[0].0, packet);
            self.block(3, &[self.order.u32s(&[frame.len() as u32]), frame].concat());
        }
        self
    }
}
