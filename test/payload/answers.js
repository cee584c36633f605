// The two ways to ask about a module's payloads, brought into one form.

/** What a mapping says of each GenISA call in an editable module. */
export function answersOf(mapping, module) {
  return module.functions.flatMap(({ name, instructions }) =>
    instructions.flatMap((call, instruction) => {
      if (!call.callee?.name.startsWith('llvm.genx.GenISA.')) return [];
      try {
        return [{ function: name, instruction, ...mapping.map(call) }];
      } catch (error) {
        return [{ function: name, instruction, error: error.code }];
      }
    }),
  );
}

/** A message of `mapPayloads`, without what a thrown error says in other words. */
export function withoutWords(message) {
  const { instruction, error } = message;
  return error ? { function: message.function, instruction, error } : message;
}
