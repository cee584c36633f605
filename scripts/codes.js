// Prints docs/diagnostics.md, the manual's list of diagnostic codes, from their table.
import { CODES } from '#internal/base/codes.js';

const topics = Object.entries(CODES).map(([topic, codes]) => {
  const lines = Object.entries(codes).map(([code, meaning]) => `- \`${code}\`: ${meaning}\n`);
  return `## ${topic}\n\n${lines.join('')}`;
});

process.stdout.write(`# Diagnostics

Every error and warning has a code, which stays the same from release to release while its message may change. The API gives it as \`code\`, as does \`--json\`, and the terminal prints it in brackets after a warning. A code is an error unless it says otherwise here.

${topics.join('\n')}`);
