const request = /^(please\s+)?((make|build|create|design|write|give)(\s+(me|us))?|i\s+(want|need|would like))\s+/i;
const article = /^(an?|the|my|our)\s+/i;
const clauseEnd = /[.,;:!?](\s|$)|[\n。，]|\s(that|which|where|with|so|to|for)\s/i;

/** A first name for an app, from the sentence that asks for it. The person can change it. */
export function nameFrom(sentence: string): string {
  const [subject = ''] = sentence.trim().replace(request, '').replace(article, '').split(clauseEnd);
  const [first = '', ...rest] = subject.trim().split(/\s+/).slice(0, 5).join(' ');
  return first ? first.toUpperCase() + rest.slice(0, 39).join('') : 'New app';
}
