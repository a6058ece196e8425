import type { VNode } from 'preact';
import { exactPercent } from '../../../words.js';
import type { DatasetSummary } from '../../model.js';
import { share } from '../format.js';
import { Fact } from './common.js';

/** A dataset's SLO budget, and how often its incidents were real. */
export function HealthFacts({ dataset: { slo, rulings } }: { dataset: DatasetSummary }): VNode {
  const ruled = rulings.confirmed + rulings.dismissed;
  return (
    <>
      <Fact label="SLO budget">
        {slo && slo.due > 0 ? (
          <Budget slo={slo} />
        ) : (
          <span class="note">{slo ? 'nothing due in 30 days' : 'no deadline'}</span>
        )}
      </Fact>
      <Fact label="Confirmed : dismissed">
        <b>
          {rulings.confirmed} : {rulings.dismissed}
        </b>
        <small>
          {ruled > 0
            ? `${share(rulings.confirmed / ruled)} of ruled incidents were real`
            : 'no incident ruled on'}
        </small>
      </Fact>
    </>
  );
}

function Budget({ slo }: { slo: NonNullable<DatasetSummary['slo']> }): VNode {
  const left = Math.max(slo.budgetLeft, 0);
  return (
    <>
      <span class={left > 0 ? 'budget' : 'budget spent'}>
        <span class="meter" style={{ '--left': `${100 * left}%` }} />
        <b>
          {left > 0 ? `${share(left)} left` : 'spent'}
          {slo.burning && `, ${slo.burning} burn`}
        </b>
      </span>
      <small>
        {slo.late} of {slo.due} late; objective {exactPercent(slo.objective)}
      </small>
    </>
  );
}
