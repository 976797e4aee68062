import media from 'workgate:media';

/** The bundled files in a folder of media/, by their path in it. */
export function bundledFiles(folder: string): Map<string, string> {
  const prefix = `${folder}/`;
  return new Map(
    Object.entries(media).flatMap(([path, text = '']) =>
      path.startsWith(prefix) ? [[path.slice(prefix.length), text]] : [],
    ),
  );
}
