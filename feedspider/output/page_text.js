"use strict";
// Text and elements. Whatever comes from the web goes into the document only as text.
const data = JSON.parse(document.getElementById("data").textContent);
const number = (n) => n.toLocaleString("en");

// Letters and marks that people type plainly, and that Unicode does not take apart.
const TYPED_AS = {
  ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ", "’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"',
};
const TYPED_OTHERWISE = new RegExp(`[${Object.keys(TYPED_AS).join("")}]`, "g");

function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
  return bare.replace(TYPED_OTHERWISE, (letter) => TYPED_AS[letter]);
}

// A pasted address should match, whatever its scheme, its "www." and its last slash.
function searchWords(text) {
  const words = folded(text).split(/\s+/);
  return words.map((word) => word.replace(/^(https?:\/\/)?(www\.)?/, "").replace(/\/$/, "")).filter(Boolean);
}

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
const languageNames = new Map([["", "Unknown"], ["unknown", "Unknown"]]);

function languageName(code) {
  if (!languageNames.has(code)) {
    languageNames.set(code, /^[a-z]{2,3}$/.test(code) ? LANGUAGES.of(code) : code); // `of` throws on a malformed code
  }
  return languageNames.get(code);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const cell = (className, ...children) => element("td", { className }, ...children);
const small = (...children) => element("small", {}, ...children);
const isWebAddress = (url) => /^https?:\/\//i.test(url);
const link = (url, text) => element("a", isWebAddress(url) ? { href: url } : {}, text);

function day(seconds, otherwise) {
  if (!seconds) return otherwise;
  const dateTime = new Date(seconds * 1000).toISOString();
  return element("time", { dateTime, title: `${dateTime.slice(0, 16).replace("T", " ")} UTC` }, dateTime.slice(0, 10));
}

for (const code of document.querySelectorAll("span.language")) code.textContent = languageName(code.textContent);
