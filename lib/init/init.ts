import { datasetNameFor } from '../connect/folders.js';
import { isRefusal } from '../errors.js';
import type { Objects } from '../flows/ports.js';
import { type Candidate, findDatasets, type Unsupported } from './find.js';
import { type Survey, type SurveyOptions, survey } from './survey.js';

export interface Lake {
  surveys: Survey[];
  unsupported: Unsupported[];
}

/** Finds and surveys every dataset under a location. */
export async function surveyLake(objects: Objects, root: string, options: SurveyOptions): Promise<Lake> {
  const found = await findDatasets(objects, root);
  const lake: Lake = { surveys: [], unsupported: found.filter((entry) => 'reason' in entry) };
  const candidates = found.filter((entry) => 'partition' in entry);
  for (const [name, candidate] of named(candidates, root)) {
    try {
      lake.surveys.push(await survey(name, candidate, options));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      lake.unsupported.push({ location: candidate.location, reason: error.message });
    }
  }
  return lake;
}

/** Each is named after its folder or, where two would share a name, after its whole path. */
function named(candidates: Candidate[], root: string): Map<string, Candidate> {
  const shortName = ({ location, stem }: Candidate): string => datasetNameFor(stem ?? location);
  const byName = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const isShared = candidates.some(
      (other) => other !== candidate && shortName(other) === shortName(candidate),
    );
    const path = [...candidate.location.slice(root.length).split('/'), candidate.stem].filter(Boolean);
    const wanted = isShared && path.length > 0 ? datasetNameFor(path.join('_')) : shortName(candidate);
    let name = wanted;
    for (let use = 2; byName.has(name); use++) name = `${wanted.slice(0, 90)}_${use}`;
    byName.set(name, candidate);
  }
  return byName;
}
