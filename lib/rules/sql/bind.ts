import type { Expr, ExprBinary, ExprCall, ExprCase, ExprUnary } from 'pgsql-ast-parser';
import { arithmetic } from './arithmetic.js';
import { asNumber, convert, numberOf } from './casts.js';
import { datePart } from './date-functions.js';
import { cast } from './explicit-cast.js';
import { call, clockProblem } from './functions.js';
import { between, choose, compare, connect, is, isIn, not } from './logic.js';
import { columnName, type Parsed } from './parse.js';
import { like, matches } from './patterns.js';
import { BOOLEAN, constant, INTEGER, NULL, SqlProblem, strict, TEXT, type Term, typeName } from './term.js';

/** Binds a condition to its columns. Throws SqlProblem. */
export function bindCondition({ tree, source }: Parsed, column: (name: string) => Term): Term {
  const term = new Binder(source, column).bind(tree);
  if (term.type === 'boolean' || term.type === 'null') return term;
  throw new SqlProblem(`it gives ${typeName(term)}, not true or false`);
}

/** Evaluating recurses, and must stay well within the stack. */
const MAX_DEPTH = 300;

class Binder {
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly column: (name: string) => Term,
  ) {}

  bind(node: Expr): Term {
    if (++this.depth > MAX_DEPTH) throw new SqlProblem(`it nests or chains over ${MAX_DEPTH} operations`);
    const term = this.termOf(node);
    this.depth--;
    return term;
  }

  private termOf(node: Expr): Term {
    switch (node.type) {
      case 'ref':
        if (node.name === '*') throw new SqlProblem('* is no column');
        return this.column(columnName(node));
      case 'null':
        return NULL;
      case 'boolean':
        return constant(BOOLEAN, node.value);
      case 'string':
        return constant(TEXT, node.value);
      case 'integer':
      case 'numeric':
        return this.number(node);
      case 'unary':
        return unary(node.op, this.bind(node.operand));
      case 'binary':
        return this.binary(node);
      case 'ternary': {
        const within = between(this.bind(node.value), this.bind(node.lo), this.bind(node.hi));
        return node.op === 'BETWEEN' ? within : not(within);
      }
      case 'cast':
        return cast(this.bind(node.operand), node.to);
      case 'case':
        return this.caseOf(node);
      case 'call':
        return this.callOf(node);
      case 'extract':
        return datePart(node.field.name, this.bind(node.from));
      case 'substring': {
        const from = node.from ? this.bind(node.from) : constant(INTEGER, 1);
        return call('substring', [this.bind(node.value), from, ...(node.for ? [this.bind(node.for)] : [])]);
      }
      case 'keyword':
        if (/date|time/.test(node.keyword)) throw clockProblem(node.keyword);
        throw new SqlProblem(`${node.keyword} is a word of SQL; if it is a column, put it in double quotes`);
      default:
        throw new SqlProblem(`${node.type === 'select' ? 'a subquery' : this.textOf(node)} is not supported`);
    }
  }

  private textOf({ _location: location }: Expr): string {
    return this.source.slice(location?.start, location?.end);
  }

  /** Read from the text, since the parser's double may have lost digits. */
  private number(node: Expr): Term {
    const text = this.textOf(node);
    return constant({ type: 'exact', scale: text.split('.')[1]?.length ?? 0 }, numberOf(text) ?? null);
  }

  private binary(node: ExprBinary): Term {
    const { op, left, right } = node;
    if (op === 'IN' || op === 'NOT IN') {
      const entries = (right.type === 'list' ? right.expressions : [right]).map((entry) => this.bind(entry));
      const found = isIn(this.bind(left), entries);
      return op === 'IN' ? found : not(found);
    }
    // The parser reads `a = b IS NULL` as `a = (b IS NULL)`; SQL applies IS last.
    const gap = this.source.slice(left._location?.end, right._location?.start);
    if ((op === '=' || op === '!=') && right.type === 'unary' && /^IS/.test(right.op) && !gap.includes('(')) {
      return unary(right.op, this.binary({ ...node, right: right.operand }));
    }
    return binary(op, this.bind(left), this.bind(right));
  }

  private caseOf({ value, whens, else: otherwise }: ExprCase): Term {
    const conditions = whens.map(({ when }) =>
      value ? compare('=', this.bind(value), this.bind(when)) : this.bind(when),
    );
    const results = whens.map((branch) => this.bind(branch.value));
    return choose(conditions, [...results, otherwise ? this.bind(otherwise) : NULL]);
  }

  private callOf(node: ExprCall): Term {
    const { function: named, args, distinct, filter, orderBy, over, withinGroup } = node;
    if (distinct || filter || orderBy || over || withinGroup) {
      throw new SqlProblem(`${this.textOf(node)} spans rows; use a metric or unique rule for it`);
    }
    return call(
      named.name.toLowerCase(),
      args.map((argument) => this.bind(argument)),
    );
  }
}

function unary(operator: ExprUnary['op'], term: Term): Term {
  if (operator === 'NOT') return not(term);
  if (operator === '+') return asNumber(term);
  if (operator === '-') return arithmetic('*', constant(INTEGER, -1), term);
  const holds = is(term, operator.endsWith('NULL') ? null : operator.endsWith('TRUE'));
  return operator.includes('NOT') ? not(holds) : holds;
}

function binary(operator: ExprBinary['op'], left: Term, right: Term): Term {
  switch (operator) {
    case 'AND':
    case 'OR':
      return connect(operator, left, right);
    case '=':
    case '!=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compare(operator, left, right);
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
      return arithmetic(operator, left, right);
    case '||':
      return strict(TEXT, [convert(left, TEXT), convert(right, TEXT)], (a: string, b: string) => a + b);
    case 'LIKE':
    case 'ILIKE':
      return like(left, right, operator === 'ILIKE');
    case 'NOT LIKE':
    case 'NOT ILIKE':
      return not(like(left, right, operator === 'NOT ILIKE'));
    case '~':
    case '~*':
      return matches(left, right, 'part', operator === '~*');
    case '!~':
    case '!~*':
      return not(matches(left, right, 'part', operator === '!~*'));
    default:
      throw new SqlProblem(`the operator ${operator} is not supported`);
  }
}
