import { InputError } from "../../harness/errors.js";
import { findKnee } from "../../harness/inquiry/knee.js";
import { accountOfKnee } from "../../harness/inquiry/knee-account.js";
import { at } from "../../harness/study/draft.js";
import type { Levels } from "../../harness/study/factor.js";
import { quoted } from "../../harness/study/quoted.js";
import { canonicalRate, parsePercent, parseRateBps } from "../../harness/study/units.js";
import { type InquiryFlags, isGiven, runInquiry, subjectOf } from "../inquiring.js";

export interface KneeFlags extends InquiryFlags {
  readonly from: string;
  readonly to: string;
  readonly behind: string;
}

export async function kneeCommand(factors: Levels, flags: KneeFlags): Promise<void> {
  if (isGiven("link", factors, flags))
    throw new InputError("knee chooses the link's rate itself", "Bound its search with --from and --to.");
  const fromBps = at({ where: "--from" }, () => parseRateBps(flags.from));
  const toBps = at({ where: "--to" }, () => parseRateBps(flags.to));
  const behind = at({ where: "--behind" }, () => parsePercent(flags.behind));
  if (toBps <= fromBps)
    throw new InputError(`--to: ${quoted(flags.to)} is not above --from, ${quoted(flags.from)}`);
  if (behind === 0 || behind === 1)
    throw new InputError(`--behind: ${quoted(flags.behind)} is not between 0% and 100%`);
  // Both ends have to be links that the lab can make.
  subjectOf("knee", factors, { link: canonicalRate(toBps) }, flags);
  const subject = subjectOf("knee", factors, { link: canonicalRate(fromBps) }, flags);
  if (subject.protocols.length < 2)
    throw new InputError(
      "knee compares two protocols, and --protocol names one",
      "Leave it out, or give h2,h3.",
    );
  await runInquiry(subject, flags, async ({ ask, timeLeftMs }) => {
    const knee = await findKnee({
      ...subject,
      fromMbps: fromBps / 1e6,
      toMbps: toBps / 1e6,
      behind,
      ask,
      timeLeftMs,
    });
    return { data: knee, account: accountOfKnee(knee, subject.job.schema), margin: behind };
  });
}
