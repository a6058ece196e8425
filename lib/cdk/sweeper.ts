import { Duration } from 'aws-cdk-lib';
import { ComparisonOperator, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { Construct } from 'constructs';
import { HEARTBEAT_MINUTES } from '../aws/heartbeat.js';
import { METRICS } from '../aws/names.js';
import { Handler, type HandlerProps } from './handler.js';
import { stackMetric } from './stack-metric.js';
import type { Topics } from './topics.js';

/** The function that runs every minute, and the alarms on lakegate as a whole. */
export class Sweeper extends Handler {
  constructor(scope: Construct, id: string, props: HandlerProps & { topics: Topics }) {
    super(scope, id, props);
    const minute = Duration.minutes(1);
    // The next minute's sweep is the retry.
    this.function.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: minute });
    const schedule = new Rule(this, 'Schedule', {
      schedule: Schedule.rate(minute),
      targets: [new LambdaFunction(this.function, { retryAttempts: 0 })],
    });

    const heartbeat = props.topics.addAlarm(this, 'Heartbeat', stackMetric(METRICS.heartbeat, minute), {
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      threshold: 1,
      evaluationPeriods: HEARTBEAT_MINUTES,
      treatMissingData: TreatMissingData.BREACHING,
      alarmDescription: `No sweep has finished for ${HEARTBEAT_MINUTES} minutes, so lakegate checks nothing. Runbook: "Heartbeat".`,
    });
    heartbeat.node.addDependency(schedule);

    // A period is longer than a lease, so that work which fails at every try marks each of them.
    props.topics.addAlarm(this, 'Problems', stackMetric(METRICS.problems, Duration.minutes(20)), {
      threshold: 1,
      evaluationPeriods: 3,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      alarmDescription: 'Some step of lakegate has kept failing for an hour. Runbook: "Problems".',
    });
  }
}
