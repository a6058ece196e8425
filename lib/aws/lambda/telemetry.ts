import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import type { Telemetry } from '../../flows/ports.js';
import { isReadable, isTrouble, type Verdict } from '../../oncall/verdict.js';
import { METRIC_NAMESPACE, METRICS } from '../names.js';

/** Logs, and metrics in CloudWatch's embedded format: both are lines on stdout, and cost no request. */
export class CloudWatchTelemetry implements Telemetry {
  readonly logger: Logger;
  private readonly metrics: Metrics;

  constructor(stack: string) {
    this.logger = new Logger({ serviceName: stack });
    this.metrics = new Metrics({ namespace: METRIC_NAMESPACE, serviceName: stack });
  }

  // Dimensions come from the configuration alone, never from the data, so their number is bounded.
  verdictRecorded(verdict: Verdict): void {
    const { dataset, partition, status, rows, secondsLate, cost } = verdict;
    this.logger.info('verdict', { dataset, partition, status, rows, ...cost });

    this.metrics.addDimension('status', status).addMetric(METRICS.verdicts, 'Count', 1);
    this.metrics.publishStoredMetrics();
    if (cost) this.metrics.addMetric(METRICS.bytesRead, 'Bytes', cost.bytesRead).publishStoredMetrics();
    if (!isReadable(status) && !isTrouble(status)) return;

    this.metrics.addDimension('dataset', dataset);
    this.metrics.addMetric(METRICS.unhealthy, 'Count', Number(isTrouble(status)));
    if (rows !== null) this.metrics.addMetric(METRICS.rows, 'Count', rows);
    if (secondsLate !== undefined) this.metrics.addMetric(METRICS.secondsLate, 'Seconds', secondsLate);
    this.metrics.publishStoredMetrics();
  }

  problem(message: string, error: unknown): void {
    this.logger.error(message, { error });
    this.metrics.addMetric(METRICS.problems, 'Count', 1).publishStoredMetrics();
  }

  mishap(message: string, error: unknown): void {
    this.logger.warn(message, { error });
  }

  pageWaited(seconds: number): void {
    this.metrics.addMetric(METRICS.pageWait, 'Seconds', seconds).publishStoredMetrics();
  }

  heartbeat(): void {
    this.metrics.addMetric(METRICS.heartbeat, 'Count', 1).publishStoredMetrics();
  }
}
