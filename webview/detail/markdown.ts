import markdownIt, { type Token } from 'markdown-it';

/** Sits below the pane's own headings. */
const HEADING_OFFSET = 2;
const BOX = /^\[(.?)\](?:\s+|$)/;
const COMMENT = /<!--[^]*?(?:-->|$)/g;

// HTML is parsed so that the structure is what the gate sees, but it is only ever written out as text.
const markdown = markdownIt({ html: true });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

markdown.validateLink = (url) => /^(https?|mailto):/i.test(url);

const uncommented = (token: Token | undefined): string => token?.content.replace(COMMENT, '') ?? '';

rules.html_inline = (tokens, index) => escapeHtml(uncommented(tokens[index]));
rules.html_block = (tokens, index) => `<p>${escapeHtml(uncommented(tokens[index]))}</p>`;
rules.image = (tokens, index) => escapeHtml(`[image: ${tokens[index]?.content ?? ''}]`);
rules.list_item_open = (tokens, index) => {
  const first = tokens[index + 2]?.children?.[0];
  const box = first?.type === 'text' ? BOX.exec(first.content) : null;
  if (!first || !box) return '<li>';
  first.content = first.content.slice(box[0].length);
  const [icon, label] =
    box[1]?.toLowerCase() === 'x' ? ['pass-filled', 'Ticked'] : ['circle-large', 'Not ticked'];
  return `<li class="box"><span class="codicon codicon-${icon}" role="img" aria-label="${label}"></span>`;
};

const levelOf = (heading: Token): number => Number(heading.tag.slice(1));

function withoutEmptySections(tokens: Token[]): Token[] {
  const kept: Token[] = [];
  for (const token of tokens.toReversed()) {
    if (token.type === 'html_block' && !uncommented(token).trim()) continue;
    const following = kept.at(-3);
    const empty =
      token.type === 'heading_open' &&
      (!following || (following.type === 'heading_open' && levelOf(following) <= levelOf(token)));
    if (empty) kept.length -= 2;
    else kept.push(token);
  }
  return kept.reverse();
}

/** Safe to put in the page: no raw HTML, no image, and no link but to the web or mail. */
export function renderTask(text: string): string {
  const tokens = withoutEmptySections(markdown.parse(text, {}));
  for (const token of tokens) {
    if (token.type.startsWith('heading_')) token.tag = `h${Math.min(6, levelOf(token) + HEADING_OFFSET)}`;
  }
  return markdown.renderer.render(tokens, markdown.options, {});
}
