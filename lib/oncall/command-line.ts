function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A lakegate command that is safe to paste into a POSIX shell. */
export function commandLine(words: string[], stack: string | undefined): string {
  return ['lakegate', ...words, ...(stack ? ['--stack', stack] : [])].map(shellWord).join(' ');
}
