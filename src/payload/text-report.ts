import { type Payload, type ReservedBytes } from './layout.js';
import type { NamedPlatform } from './platforms.js';
import type { Answer, Survey } from './survey.js';

function reservedText(side: string, bytes: ReservedBytes, platform: NamedPlatform): string {
  const widths = Object.entries(bytes).map(([width, count]) => {
    // IGC has a number even for a width that the platform never dispatches.
    const size = Number(width) < platform.minSimd ? 'n/a' : count === null ? 'invalid' : `${count} B`;
    return `SIMD${width} ${size}`;
  });
  return Object.values(bytes).every((count) => count === 0) ? '' : `${side} ${widths.join(', ')}`;
}

function payloadText(payload: Payload, platform: NamedPlatform): string {
  const listed = (label: string, names: readonly string[]) => (names.length > 0 ? `${label} ${names.join(' ')}` : '');
  const clauses = [
    `${payload.count} [${payload.elements.join(' ')}]`,
    payload.cube && 'cube',
    payload.zeroLod && 'zero lod left out',
    listed('padded', payload.padded),
    listed('trimmed', payload.trimmed),
    listed('live but not mapped:', payload.lost),
    listed('reserves', payload.reserved),
    reservedText('left', payload.left, platform),
    reservedText('right', payload.right, platform),
  ];
  return clauses.filter(Boolean).join('; ');
}

function answerText(answer: Answer, platform: NamedPlatform): string {
  return 'error' in answer ? `error: ${answer.message} [${answer.error}]` : payloadText(answer, platform);
}

/** One line where the platforms agree, and otherwise one for each answer. */
function comparePlatforms(answers: readonly Answer[], platforms: readonly NamedPlatform[]): string[] {
  const groups = new Map<string, string[]>();
  answers.forEach((answer, at) => {
    const text = answerText(answer, platforms[at]);
    groups.set(text, [...(groups.get(text) ?? []), platforms[at].name]);
  });
  const { intrinsic } = answers[0];
  if (groups.size === 1) return [`${intrinsic}: ${[...groups.keys()][0]}`];
  return [`${intrinsic} differs:`, ...Array.from(groups, ([text, names]) => `      ${names.join(', ')}: ${text}`)];
}

/** Shaders are full of GenISA calls that send no message, so those are only counted. */
export function textReport(survey: Survey): string[] {
  const { platforms, answers } = survey;
  const lines: string[] = [];
  const comparisons = new Map<string, string[]>();
  const unmapped = new Map<string, number>();
  const totals = { messages: 0, malformed: 0, differing: 0 };
  let lastCaller: string | undefined;
  survey.forEachCall((caller, instruction, call) => {
    const ids = platforms.map((_, platform) => survey.answerOf(call, platform));
    const found = ids.map((id) => answers[id]);
    const [first] = found;
    if ('error' in first && first.error === 'unsupported') {
      unmapped.set(first.intrinsic, (unmapped.get(first.intrinsic) ?? 0) + 1);
      return;
    }
    const comparison = comparisons.get(ids.join()) ?? comparePlatforms(found, platforms);
    comparisons.set(ids.join(), comparison);
    if (caller !== lastCaller) lines.push(`@${(lastCaller = caller)}`);
    lines.push(`  #${instruction} ${comparison[0]}`, ...comparison.slice(1));
    totals.messages++;
    if (found.some((answer) => 'error' in answer)) totals.malformed++;
    if (comparison.length > 1) totals.differing++;
  });
  if (unmapped.size > 0) {
    lines.push(`no mapping (unsupported): ${Array.from(unmapped, ([name, calls]) => `${name} x${calls}`).join(', ')}`);
  }
  const summary = [
    `${totals.messages} message${totals.messages === 1 ? '' : 's'} on ${platforms.map(({ name }) => name).join(', ')}`,
    totals.malformed > 0 && `${totals.malformed} with an error`,
    platforms.length > 1 && `the platforms differ on ${totals.differing}`,
  ];
  lines.push(summary.filter(Boolean).join('; '));
  return lines;
}
