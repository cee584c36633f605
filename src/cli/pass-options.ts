// The options that `link` shares with `flags` and `accuracy`.

export const FLAG_VALUE_OPTIONS = {
  set: { type: 'string', array: true, describe: "NAME=VALUE, for one of IGC's flags or ROCm's __oclc_* constants" },
  values: { type: 'string', describe: 'A JSON object of flags and their values; --set wins over it' },
} as const;

export const TABLE_OPTION = {
  table: { type: 'string', describe: "A JSON table of another library's accuracy variants [default: IGC's]" },
} as const;
