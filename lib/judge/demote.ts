import type { CheckSetting, JudgeSettings, Sensitivity } from './evidence.js';
import { bySeverity, type Finding } from './finding.js';

type Target = Pick<Finding, 'check' | 'column'>;

/** Lowers or drops the findings that the settings name. A setting never raises a severity. */
export function applyCheckSettings<Found extends Target & Pick<Finding, 'severity'> = Finding>(
  findings: Found[],
  checks: CheckSetting[],
): Found[] {
  return findings.flatMap((finding) => {
    const severity = settingFor(finding, checks, 'severity');
    if (severity === 'off') return [];
    if (severity === undefined || bySeverity({ severity }, finding) <= 0) return [finding];
    return [{ ...finding, severity }];
  });
}

export function isOff(target: Target, checks: CheckSetting[]): boolean {
  return settingFor(target, checks, 'severity') === 'off';
}

export function sensitivityOf(target: Target, settings: JudgeSettings): Sensitivity {
  return settingFor(target, settings.checks, 'sensitivity') ?? settings.sensitivity;
}

// The most specific setting wins, and of equals the last.
function settingFor<Key extends 'severity' | 'sensitivity'>(
  target: Target,
  checks: CheckSetting[],
  key: Key,
): CheckSetting[Key] | undefined {
  const matching = checks.filter((setting) => setting[key] !== undefined && matches(setting, target));
  return matching.sort((a, b) => specificity(a) - specificity(b)).at(-1)?.[key];
}

function matches({ check, column }: CheckSetting, target: Target): boolean {
  return (
    (check === undefined || check === target.check) && (column === undefined || column === target.column)
  );
}

function specificity({ check, column }: CheckSetting): number {
  return (column === undefined ? 0 : 2) + (check === undefined ? 0 : 1);
}
