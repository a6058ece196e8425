import Table from 'cli-table3';
import { print } from './terminal.js';

export function printTable(head: string[], rows: string[][], alignedRight: string[] = []): void {
  const colAligns = head.map((title) => (alignedRight.includes(title) ? 'right' : 'left'));
  const table = new Table({ head, colAligns, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  print(table.toString());
}
