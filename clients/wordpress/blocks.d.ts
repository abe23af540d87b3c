/** The parts of WordPress's editor that the blocks use. */
declare const wp: {
  apiFetch(options: { path: string; signal?: AbortSignal }): Promise<unknown>;
  blockEditor: { InspectorControls: unknown; useBlockProps(): object };
  blocks: { registerBlockType(name: string, settings: object): void };
  components: Record<string, unknown>;
  element: {
    createElement(type: unknown, props?: object | null, ...children: unknown[]): unknown;
    useEffect(effect: () => () => void, dependencies: unknown[]): void;
    useState<T>(initial: T): [T, (value: T) => void];
  };
  htmlEntities: { decodeEntities(text: string): string };
};

/** What Blocks/Editor.php tells the editor's scripts. */
declare const wptallyBlocks: { text: Record<string, string> };

interface TallyBlockProps {
  // biome-ignore lint/suspicious/noExplicitAny: each block.json gives its own attributes' types
  attributes: Record<string, any>;
  context: { postId?: number | string };
  setAttributes(changes: object): void;
}

interface TallyChoice {
  value: string;
  label: string;
}

interface TallyPollChoice extends TallyChoice {
  options: string[];
}

interface TallyCounterChoice extends TallyChoice {
  current: number;
  digits: number;
  prefix: string;
  mode: string;
}
