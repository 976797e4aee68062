import { VSCodeButton, VSCodeTextArea, VSCodeTextField } from '@vscode/webview-ui-toolkit/react';
import type { ReactNode } from 'react';
import type { Tone } from './words';
import './controls.css';

export function Icon({ name, tone }: { name: string; tone?: Tone }): ReactNode {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  return <span className={`codicon codicon-${name}${spin}`} data-tone={tone} aria-hidden />;
}

interface ButtonProps {
  children: ReactNode;
  onClick: () => void;
  icon?: string;
  primary?: boolean;
  disabled?: boolean;
}

export function Button({ children, onClick, icon, primary, disabled }: ButtonProps): ReactNode {
  return (
    <VSCodeButton
      appearance={primary ? 'primary' : 'secondary'}
      disabled={disabled ?? false}
      onClick={() => {
        if (!disabled) onClick();
      }}
    >
      {icon && <span slot="start" className={`codicon codicon-${icon}`} aria-hidden />}
      {children}
    </VSCodeButton>
  );
}

/** A plain element, cheap enough to mount in every card of a scrolling column. */
export function SmallButton({ children, onClick, icon, primary, disabled }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="small-button"
      data-primary={primary}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </button>
  );
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick: () => void;
  pressed?: boolean;
  expanded?: boolean;
}

export function IconButton({ icon, label, onClick, pressed, expanded }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  id?: string;
  placeholder?: string;
  /** The label is for screen readers only. */
  bare?: boolean;
  icon?: string;
  /** Makes it a text area of this height. */
  rows?: number;
  autoFocus?: boolean;
}

/** The toolkit's elements draw their insides a frame after they are attached. */
function focusOnceDrawn(element: unknown): void {
  requestAnimationFrame(() => (element as HTMLElement | null)?.focus());
}

export function Field(props: FieldProps): ReactNode {
  const { label, value, onChange, id, placeholder, bare, icon, rows, autoFocus } = props;
  const shared = {
    id,
    value,
    placeholder,
    ref: autoFocus ? focusOnceDrawn : undefined,
    className: bare ? 'field bare' : 'field',
    onInput: (event: { target: unknown }) => onChange((event.target as HTMLInputElement).value),
  };
  return rows ? (
    <VSCodeTextArea {...shared} rows={rows} resize="vertical">
      {label}
    </VSCodeTextArea>
  ) : (
    <VSCodeTextField {...shared}>
      {label}
      {icon && <span slot="start" className={`codicon codicon-${icon}`} aria-hidden />}
    </VSCodeTextField>
  );
}

interface SelectProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  options: readonly (readonly [value: string, label: string])[];
}

export function Select({ label, value, onChange, options }: SelectProps): ReactNode {
  return (
    <label className="select">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ChipProps {
  children: ReactNode;
  icon?: string;
  tone?: Tone;
  title?: string;
}

export function Chip({ children, icon, tone, title }: ChipProps): ReactNode {
  return (
    <span className="chip" data-tone={tone} title={title}>
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </span>
  );
}

/** One line of status. The icon's shape and the words carry the meaning; the colour only repeats it. */
export function Note({ children, icon = 'info', tone, title }: ChipProps): ReactNode {
  return (
    <div className="note" title={title}>
      <Icon name={icon} tone={tone} />
      <span>{children}</span>
    </div>
  );
}
