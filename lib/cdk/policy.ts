import { Aws } from 'aws-cdk-lib';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';

/** Lets a role read a secret that the configuration names, by name or by ARN. */
export function grantReadSecret(role: IRole, secret: string): void {
  const arn = secret.startsWith('arn:')
    ? secret
    : `arn:${Aws.PARTITION}:secretsmanager:${Aws.REGION}:${Aws.ACCOUNT_ID}:secret:${secret}`;
  // A secret's full ARN ends in six random characters.
  role.addToPrincipalPolicy(allow(['secretsmanager:GetSecretValue'], [arn, `${arn}-??????`]));
}

export function allow(actions: string[], resources: string[]): PolicyStatement {
  return new PolicyStatement({ actions, resources });
}

export function bucketArn(bucket: string): string {
  return `arn:${Aws.PARTITION}:s3:::${bucket}`;
}
