import { MachineError } from "../../errors.js";
import type { Disclosure, Ends } from "../../results/run.js";
import type { Catalog } from "../../trial/catalog.js";
import type { Venue, VenueKind } from "../../trial/venue.js";
import type { Guest, Platform } from "./guest.js";
import { openImage } from "./image-files.js";
import { ImageGuest } from "./image-guest.js";
import { imageServer } from "./image-server.js";
import { VM_LAYERS } from "./layers.js";
import { LinuxGuest } from "./linux-guest.js";
import { VM_FLAGS, vmOptionsOf } from "./options.js";
import { emulationProbe, guestProbes } from "./probes.js";
import { requireTap } from "./tap.js";
import { whyNotInVm } from "./unsupported.js";
import { openVmLab } from "./vm-lab.js";

const DISCLOSURE: Disclosure = {
  notes: [
    "The server runs in a QEMU guest, with as many CPUs as the sender has. Its virtio-net card is on a TAP device, and the sender's namespace forwards between that and the link.",
    "The sender's CPU is all of QEMU's. That includes all that the guest's kernel does, such as handling TCP's ACKs, whatever is said below of a sender without a guest.",
    "Pings start, and captures are taken, between the TAP device and the link, so they leave out the delays in the guest.",
  ],
};

function vmVenue(ends: Ends): Venue {
  const options = vmOptionsOf(ends);
  const { image } = options;
  let booted: ImageGuest | undefined;
  let isEmulated = false;
  const server = imageServer(() => booted?.console ?? "");
  const marker = emulationProbe(() => isEmulated);
  const openGuest = async (platform: Platform): Promise<Guest> => {
    if (image === undefined) return LinuxGuest.open(platform);
    booted = await ImageGuest.open(platform, openImage(image));
    return booted;
  };
  const check = (): void => {
    if (image) openImage(image);
    if (VM_LAYERS.length === 0)
      throw new MachineError(`--sender vm needs an x86-64 machine, and this is ${process.arch}`);
    requireTap();
  };
  return {
    ends,
    layers: VM_LAYERS,
    adapt(catalog: Catalog): Catalog {
      if (catalog.isOutside || catalog.workload.isBareTcp) return catalog;
      return {
        ...catalog,
        servers: image ? [server, ...catalog.servers] : catalog.servers,
        probes: [marker, ...guestProbes(catalog.probes, image !== undefined)],
      };
    },
    unsupported: (settings, catalog) => whyNotInVm(settings, catalog, image !== undefined),
    whyNoExtraTrials: (purpose) =>
      purpose === "profile" ? "perf cannot see into a guest, so --sender vm has no profile" : undefined,
    disclose: () => DISCLOSURE,
    check,
    async open(opening) {
      check();
      const lab = await openVmLab(opening, options, openGuest);
      isEmulated = lab.isEmulated;
      return lab;
    },
  };
}

export const vmKind: VenueKind = {
  forms: { sender: ["vm"] },
  flags: VM_FLAGS,
  venueOf: (ends) => (ends.sender === "vm" && ends.receiver === undefined ? vmVenue(ends) : undefined),
};
