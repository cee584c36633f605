import { FunctionCode } from '../abi/bitcode.js';
import { BasicBlock } from './block.js';
import { CallInstruction, newInstruction } from './call.js';
import { Instruction, PhiInstruction } from './instruction.js';
import { checkName, misuse } from './misuse.js';

const BLOCK_STARTERS = [
  FunctionCode.Phi,
  FunctionCode.LandingPad,
  FunctionCode.CatchPad,
  FunctionCode.CleanupPad,
  FunctionCode.CatchSwitch,
];

export function splitBlock(head: BasicBlock, first: Instruction, name: string): BasicBlock {
  const { body, list, store } = head;
  checkName(name);
  const at = body.isDeleted ? -1 : list.indexOf(store.own('the instruction', first, Instruction));
  if (at < 0) throw misuse(`${first} is not in ${head}`);
  if (BLOCK_STARTERS.includes(first.code)) throw misuse(`${first} must stay at the start of ${head}`);
  if (list.slice(0, at).some((earlier) => earlier instanceof CallInstruction && earlier.isMustTail)) {
    throw misuse(`${head} cannot be split between a musttail call and its return`);
  }
  const tail = new BasicBlock(body);
  // A constant names a block by its number, which must then stay.
  const place = store.mentions.isBlockAddressTaken(body.function) ? body.blocks.length : body.blocks.indexOf(head) + 1;
  body.blocks.splice(place, 0, tail);
  tail.name = name;
  for (const moved of list.splice(at)) {
    moved.parent = tail;
    tail.list.push(moved);
  }
  for (const successor of new Set(tail.successors)) {
    for (const phi of successor.list) if (phi instanceof PhiInstruction) phi.replaceInput(head, tail);
  }
  const branch = newInstruction(head, FunctionCode.Branch, [tail], store.types.void);
  branch.location = first.location;
  list.push(branch);
  body.note(branch);
  return tail;
}
