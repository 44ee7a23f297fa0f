import { runControls } from "../../harness/inquiry/controls.js";
import { explain } from "../../harness/inquiry/explain.js";
import { accountOfExplanation } from "../../harness/inquiry/explanation-account.js";
import { isRoot } from "../../harness/lab/local/namespaces.js";
import type { Levels } from "../../harness/study/factor.js";
import { type InquiryFlags, runInquiry, subjectOf } from "../inquiring.js";
import { terminalProgress } from "../terminal-progress.js";

export interface ExplainFlags extends InquiryFlags {
  readonly capture?: boolean;
  readonly profile?: boolean;
}

export async function explainCommand(factors: Levels, flags: ExplainFlags): Promise<void> {
  const subject = subjectOf("explain", factors, { tuning: "stock" }, flags);
  const { schema, study } = subject.job;
  await runInquiry(
    { ...subject, extras: { capture: true, profile: isRoot() } },
    flags,
    async ({ ask, exhibitsIn, stop, timeLeftMs }) => {
      const found = await explain({
        ...subject,
        schema,
        capture: flags.capture,
        profile: flags.profile,
        canProfile: isRoot(),
        ask,
        timeLeftMs,
        controls: () => runControls(subject.settings, study.seed, terminalProgress, stop),
      });
      const account = accountOfExplanation(found, schema, exhibitsIn(found.evidenceFolder));
      return { data: found, account, margin: study.margin };
    },
  );
}
