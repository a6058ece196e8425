import { Duration } from 'aws-cdk-lib';
import {
  type Alarm,
  type CfnAlarm,
  ComparisonOperator,
  MathExpression,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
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

    // So that the alarm is deleted before the heartbeat stops.
    this.addHeartbeatAlarm(props.topics).node.addDependency(schedule);
    this.addProblemsAlarm(props.topics);
  }

  private addHeartbeatAlarm(topics: Topics): Alarm {
    const alarm = topics.addAlarm(this, 'Heartbeat', stackMetric(METRICS.heartbeat, Duration.minutes(1)), {
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      threshold: 1,
      evaluationPeriods: HEARTBEAT_MINUTES,
      treatMissingData: TreatMissingData.BREACHING,
      alarmDescription: `No sweep has finished for ${HEARTBEAT_MINUTES} minutes, so lakegate checks nothing. Runbook: "Heartbeat".`,
    });
    // A new alarm would count the minutes before the stack existed as silence, and page at once.
    (alarm.node.defaultChild as CfnAlarm).warmUpConfiguration = {
      warmUpPeriodDurationInMinutes: HEARTBEAT_MINUTES,
    };
    return alarm;
  }

  private addProblemsAlarm(topics: Topics): void {
    // Longer than a lease, so that work which fails at every try marks each period.
    const period = Duration.minutes(20);
    // CloudWatch looks past periods without data, and would take scattered problems for a run of them.
    const everyPeriod = new MathExpression({
      expression: 'FILL(problems, 0)',
      usingMetrics: { problems: stackMetric(METRICS.problems, period) },
      period,
    });
    topics.addAlarm(this, 'Problems', everyPeriod, {
      threshold: 1,
      evaluationPeriods: 4,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      alarmDescription: 'Some step of lakegate has kept failing for about an hour. Runbook: "Problems".',
    });
  }
}
