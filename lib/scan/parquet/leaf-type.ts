import type { SchemaElement } from 'hyparquet';
import { NULL_TYPE } from '../../profile/merged-schema.js';
import type { ColumnKind } from '../../profile/statistics.js';
import { PARQUET_LIMITS } from '../limits.js';
import { isCount } from './decoding.js';

/** How a value's plain bytes are read. */
export type Storage =
  | 'boolean'
  | 'int32'
  | 'uint32'
  | 'int64'
  | 'uint64'
  | 'float16'
  | 'float32'
  | 'float64'
  | 'millis32'
  | 'millis64'
  | 'micros64'
  | 'nanos64'
  | 'int96'
  | 'bigEndian'
  | 'bytes';

export interface LeafType {
  type: string;
  kind: ColumnKind;
  scale: number;
  storage: Storage;
  /** Bytes a value; 0 when each has its length before it. */
  width: number;
}

export interface UnsupportedType {
  type: string;
  reason: string;
}

type Meaning = Pick<LeafType, 'type' | 'kind' | 'storage'>;

const WIDTHS = { BOOLEAN: 1, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12, BYTE_ARRAY: 0 };
const TIME_STORAGE = { MILLIS: 'millis64', MICROS: 'micros64', NANOS: 'nanos64' } as const;
const UNSUPPORTED = ['INTERVAL', 'VARIANT', 'GEOMETRY', 'GEOGRAPHY'];

export function annotationOf(element: SchemaElement): string {
  return element.logical_type?.type ?? element.converted_type ?? '';
}

export function unsupportedType(element: SchemaElement): UnsupportedType | undefined {
  const annotation = annotationOf(element);
  if (!UNSUPPORTED.includes(annotation)) return undefined;
  const type = annotation.toLowerCase();
  return { type, reason: `values of type ${type} can't be profiled` };
}

/** The same logical type whether a writer annotated it the old way, the new way or not at all. */
export function leafType(element: SchemaElement): LeafType | UnsupportedType {
  const width = widthOf(element);
  if (annotationOf(element) === 'DECIMAL') return decimalType(element, width);
  const meaning = meaningOf(element, width);
  return { ...meaning, ...(annotationOf(element) === 'NULL' && { type: NULL_TYPE }), scale: 0, width };
}

function widthOf({ type, type_length: length, name }: SchemaElement): number {
  if (!type) throw new Error(`column ${name} has no type`);
  if (type !== 'FIXED_LEN_BYTE_ARRAY') return WIDTHS[type];
  if (!isCount(length) || length === 0) throw new Error(`column ${name} has no length`);
  return length;
}

function decimalType(element: SchemaElement, width: number): LeafType | UnsupportedType {
  const { precision, scale = 0 } = element.logical_type?.type === 'DECIMAL' ? element.logical_type : element;
  const type = `decimal(${precision},${scale})`;
  if (!isCount(precision) || !isCount(scale) || Math.max(precision, scale) > PARQUET_LIMITS.decimalDigits) {
    return { type, reason: `only decimals of up to ${PARQUET_LIMITS.decimalDigits} digits can be profiled` };
  }
  const { storage } = meaningOf(element, width);
  if (storage !== 'int32' && storage !== 'int64' && storage !== 'bytes') {
    throw new Error(`column ${element.name} is a decimal stored as ${element.type}`);
  }
  return { type, kind: 'decimal', scale, storage: storage === 'bytes' ? 'bigEndian' : storage, width };
}

function meaningOf(element: SchemaElement, width: number): Meaning {
  switch (element.type) {
    case 'BOOLEAN':
      return { type: 'boolean', kind: 'boolean', storage: 'boolean' };
    case 'FLOAT':
      return { type: 'float', kind: 'float', storage: 'float32' };
    case 'DOUBLE':
      return { type: 'double', kind: 'float', storage: 'float64' };
    case 'INT96':
      return { type: 'timestamp', kind: 'timestamp', storage: 'int96' };
    case 'INT32':
    case 'INT64':
      return temporalMeaning(element, width) ?? integerMeaning(element, width);
    default:
      return bytesMeaning(annotationOf(element), width);
  }
}

function temporalMeaning(element: SchemaElement, width: number): Meaning | undefined {
  const [name, legacyUnit] = annotationOf(element).split('_');
  if (name === 'DATE' && width === 4) return { type: 'date', kind: 'date', storage: 'int32' };
  if (name !== 'TIME' && name !== 'TIMESTAMP') return undefined;
  const logical = element.logical_type;
  const unit = logical && 'unit' in logical ? logical.unit : (legacyUnit as 'MILLIS' | 'MICROS');
  const kind = name === 'TIME' ? 'time' : 'timestamp';
  return { type: kind, kind, storage: width === 4 ? 'millis32' : TIME_STORAGE[unit] };
}

function integerMeaning(
  { logical_type: logical, converted_type: legacy }: SchemaElement,
  width: number,
): Meaning {
  const [, legacySign, legacyBits] = legacy?.match(/^(U?)INT_(\d+)$/) ?? [];
  const unsigned = logical?.type === 'INTEGER' ? !logical.isSigned : legacySign === 'U';
  const bits = logical?.type === 'INTEGER' ? logical.bitWidth : (legacyBits ?? width * 8);
  const sign = unsigned ? 'u' : '';
  return {
    type: `${sign}int${bits}`,
    kind: 'integer',
    storage: width === 4 ? `${sign}int32` : `${sign}int64`,
  };
}

function bytesMeaning(annotation: string, width: number): Meaning {
  if (annotation === 'FLOAT16' && width === 2) return { type: 'float16', kind: 'float', storage: 'float16' };
  if (annotation === 'UUID' && width === 16) return { type: 'uuid', kind: 'binary', storage: 'bytes' };
  if (['STRING', 'UTF8', 'ENUM', 'JSON'].includes(annotation))
    return { type: 'string', kind: 'text', storage: 'bytes' };
  return { type: 'binary', kind: 'binary', storage: 'bytes' };
}
