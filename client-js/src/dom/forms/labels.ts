// The one sentence of a page's forms that a person reads. The translations are model-translated.

const SAVING: Record<string, string> = {
  en: "This page may save this at once. Change it?",
  de: "Diese Seite speichert das möglicherweise sofort. Ändern?",
  es: "Puede que esta página lo guarde de inmediato. ¿Cambiarlo?",
  fr: "Cette page pourrait l’enregistrer aussitôt. Le modifier ?",
  it: "Questa pagina potrebbe salvarlo subito. Modificarlo?",
  ja: "この変更はすぐに保存される可能性があります。変更しますか？",
  ko: "이 변경은 바로 저장될 수 있습니다. 변경할까요?",
  pt: "Esta página pode salvar isto de imediato. Alterar?",
  zh: "此页面可能会立即保存这项更改。要更改吗？",
};

export function savingQuestion(): string {
  const [language = ""] = document.documentElement.lang.toLowerCase().split(/[-_]/);
  return String(SAVING[Object.hasOwn(SAVING, language) ? language : "en"]);
}
