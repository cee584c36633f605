import type { SingleBar } from 'cli-progress';
import type { BatchProgress } from '../batch/batch.js';
import { formatBytes, note, warn } from './terminal.js';

export interface ProgressDisplay {
  show(progress: BatchProgress): void;
  clear(): void;
}

/** The warnings of a skipped job were shown when it was packed. */
function showLine({ done, total, job }: BatchProgress): void {
  if (job.status === 'failed') note(`[${done}/${total}] ${job.output}: failed`);
  if (job.status !== 'packed') return;
  note(`[${done}/${total}] ${job.output}: ${job.summary.sections} sections, ${formatBytes(job.summary.packageBytes)}`);
  warn(job.warnings);
}

function barDisplay(bar: SingleBar): ProgressDisplay {
  return {
    show(progress) {
      if (progress.job.status === 'packed' && progress.job.warnings.length > 0) {
        bar.stop();
        showLine(progress);
      }
      if (bar.isActive) bar.update(progress.done);
      else bar.start(progress.total, progress.done);
    },
    clear: () => bar.stop(),
  };
}

/** A bar on a terminal, and plain lines for a log. Both go to stderr. */
export async function progressDisplay(): Promise<ProgressDisplay> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return { show: showLine, clear() {} };
  const { default: bars } = await import('cli-progress');
  const style = { format: '{bar} {value}/{total} jobs', clearOnComplete: true, linewrap: true };
  return barDisplay(new bars.SingleBar(style, bars.Presets.shades_classic));
}
