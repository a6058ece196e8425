import { readFileSync } from 'node:fs';
import type { Context as Invocation } from 'aws-lambda';
import { type Config, parseConfig } from '../../config/config.js';
import type { Clock } from '../../flows/ports.js';
import { VARIABLES } from '../names.js';

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`the environment variable ${name} is not set`);
  return value;
}

/** The configuration that was validated at synth and shipped in a layer. */
export function deployedConfig(): Config {
  return parseConfig(JSON.parse(readFileSync(variable(VARIABLES.config), 'utf8')));
}

export function clockOf(invocation: Invocation): Clock {
  return { now: () => Date.now(), timeLeft: () => invocation.getRemainingTimeInMillis() };
}
