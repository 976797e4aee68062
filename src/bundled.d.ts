declare module '*.md' {
  const text: string;
  export default text;
}

/** The text of each file under media/{roles,rules,packs,skills,templates,prompts}, by its path under media/. */
declare module 'workgate:media' {
  const files: Readonly<Partial<Record<string, string>>>;
  export default files;
}
