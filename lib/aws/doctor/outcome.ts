import { messageOf } from '../../errors.js';

export interface Outcome {
  /** `error`: the check itself could not run. */
  status: 'pass' | 'warn' | 'fail' | 'error';
  message: string;
  /** The bucket or dataset, where one check looks at several. */
  subject?: string;
}

export function notChecked(error: unknown): Outcome {
  return { status: 'error', message: `could not be checked: ${messageOf(error)}` };
}
