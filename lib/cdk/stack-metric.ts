import { Aws, type Duration } from 'aws-cdk-lib';
import { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { METRIC_NAMESPACE, STACK_DIMENSION } from '../aws/names.js';

/** The sum of one of the metrics that this stack's functions write. */
export function stackMetric(metricName: string, period: Duration, dimensions = {}): Metric {
  return new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { [STACK_DIMENSION]: Aws.STACK_NAME, ...dimensions },
    statistic: 'Sum',
    period,
  });
}
