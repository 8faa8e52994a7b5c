# ruff: noqa: RUF001
"""What teams call the parts of a record, and its statuses, in ten languages."""

import re
import unicodedata
from functools import lru_cache


def fold(text: str) -> str:
    """Reduces text to its words, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(re.findall(r"[^\W_]+", bare))


def spellings(**meanings: str) -> dict[str, str]:
    """Takes each meaning's spellings, separated by commas, and maps each spelling to its meaning."""
    return {fold(spelling): meaning for meaning, listed in meanings.items() for spelling in listed.split(",")}


def split_list(text: str) -> list[str]:
    """Semicolons and line breaks come first, since an item between them may hold a comma."""
    items = re.split(r"[;\n；]" if re.search(r"[;\n；]", text.strip()) else r"[,、，](?![^(]*\))", text)
    return list(dict.fromkeys(bare for item in items if (bare := " ".join(item.split()).lstrip("-*• "))))


PARTS = spellings(
    title="""title, decision title, decision name, name, subject, titel, titre, título, titolo, onderwerp, sujet,
        タイトル, 件名, 标题, 標題, название, заголовок""",
    status="""status, state, adr status, rfc status, decision status, current status, zustand, statut, état, estado,
        situação, estatus, stato, ステータス, 状態, 状态, 狀態, статус, состояние""",
    date="""decision date, date decided, decided on, date of decision, decided, date, when, date made, made on,
        date approved, approval date, created, created at, created on, date created, date raised, date logged, dates,
        entscheidungsdatum, datum, date de décision, fecha, data, 決定日, 日付, 日期, дата, дата решения""",
    participants="""deciders, decider, decision makers, decision maker, decided by, made by, owner, owners,
        decision owner, author, authors, participants, who, responsible, dri, entscheider, verantwortlich,
        by, verantwortlicher, autor, autoren, décideurs, décideur, auteur, auteurs, responsable, decisores, autores,
        responsável, beslissers, eigenaar, decisori, autore, autori, responsabile, 決定者, 担当者, 作成者, 决策者,
        负责人, 作者, автор, авторы, ответственный, участники""",
    approvedBy="approved by, approver, approvers, genehmigt von, approuvé par, aprobado por, aprovado por, 承認者",
    tags="tags, tag, labels, keywords, schlagworte, mots-clés, etiquetas, タグ, 标签, теги",
    supersedes="""supersedes, supercedes, superseeds, replaces, obsoletes, ersetzt, remplace, reemplaza, reemplaza a,
        sustituye, sustituye a, substitui, vervangt, sostituisce, 取代, 替代, заменяет""",
    supersededBy="""superseded by, superceded by, superseeded by, replaced by, obsoleted by, ersetzt durch,
        abgelöst durch, abgelöst von, ersetzt von, remplacé par, remplacée par, reemplazado por, reemplazada por,
        sustituido por, sustituida por, substituído por, substituída por, vervangen door, sostituito da,
        sostituita da, заменено, заменён, заменена""",
    links="""links, related, related to, relates to, related decisions, related adrs, informed by, depends on, amends,
        see also, references, more information, verweise, liens, enlaces, collegamenti, 関連, リンク, 链接, 相关,
        ссылки""",
    context="""context, context and problem statement, context and problem, background, problem, problem statement,
        motivation, problem description,
        issue, situation, question, kontext, kontext und problemstellung, problemstellung, hintergrund, contexte,
        contexte et problématique, contexte et énoncé du problème, contexto, contexto y problema,
        contexto y planteamiento del problema, contexto e problema, achtergrond, context en probleemstelling, contesto,
        コンテキスト, コンテクスト, 背景, 文脈, 上下文, 背景与问题, контекст, проблема""",
    decision="""decision, decision outcome, decisions, decision made, decision taken, the decision, what was decided,
        what we decided, what, proposal, solution, resolution, entscheidung, beschluss, entscheidungsergebnis,
        ergebnis der entscheidung, résultat de la décision, resultado de la decisión, decisão, resultado da decisão,
        besluit, beslissing, decisione, 決定, 決定事項, 決定内容, 意思決定, 决策, 决定, 决策结果, решение""",
    rationale="""rationale, why, reason, reasons, reasoning, justification, decision rationale, reason for decision,
        argument, begründung, grund, warum, pourquoi, raison, raisons, justificación, motivo, razón, por qué,
        justificativa, motivatie, onderbouwing, reden, waarom, motivazione, perché, 理由, 根拠, 原因, обоснование,
        причина, почему""",
    drivers="decision drivers, drivers, forces, entscheidungstreiber, entscheidungsfaktoren, facteurs de décision",
    consequences="""consequences, implications, impact, konsequenzen, folgen, auswirkungen, consecuencias,
        consequências, gevolgen, consequenties, conseguenze, 結果, 影響, 后果, 影响, последствия""",
    options="""considered options, options, options considered, possible solutions, solutions considered,
        considered solutions, possible options, evaluated options, options evaluated, candidates, positions, optionen,
        betrachtete optionen, erwogene optionen, options envisagées, options considérées, opciones,
        opciones consideradas, opções, opções consideradas, opties, overwogen opties, opzioni, opzioni considerate,
        選択肢, 検討した選択肢, 选项, 备选方案, 考虑的选项, 考虑的方案, варианты, рассмотренные варианты""",
    alternatives="""alternatives, alternatives considered, considered alternatives, rejected alternatives,
        rejected options, other options, other options considered, alternative options, alternativen,
        rejected ideas, rejected proposals, rejected approaches, alternative approaches, alternative solutions,
        alternative proposals, alternative designs, alternatives rejected, rationale and alternatives,
        betrachtete alternativen, alternatives envisagées, alternativas, alternativas consideradas, alternatieven,
        overwogen alternatieven, alternative, alternative considerate, 代替案, 替代方案, альтернативы""",
    comparison="pros and cons of the options, pros and cons, vor- und nachteile der optionen",
    chosen="""chosen option, chosen, selected option, option chosen, chosen solution, chosen alternative, choice,
        gewählte option, option choisie, option retenue, opción elegida, opção escolhida, gekozen optie,
        opzione scelta, 選択した選択肢, 採用案, 选择的方案, 选定方案, выбранный вариант""",
)

STATUSES = spellings(
    SUPERSEDED="""superseded, superceded, superseeded, replaced, obsoleted by, ersetzt, abgelöst, remplacé, remplacée,
        reemplazado, reemplazada, sustituido, sustituida, substituído, substituída, vervangen, sostituito, sostituita,
        superato, superata, 置き換え, 置換, 取代, 替代, заменено, заменён, заменена""",
    DEPRECATED="""deprecated, obsolete, retired, outdated, archived, reversed, reverted, expired, inactive, veraltet,
        removed, discontinued, revoked, rescinded, obsoleted, no longer active, no longer valid, no longer current,
        no longer applicable, no longer applies, no longer relevant, no longer used, no longer in use,
        no longer in force, no longer in effect, no longer needed, no longer followed, nicht mehr gültig,
        no longer accepted, no longer adopted, no longer approved, no longer in place, no longer supported,
        überholt, déprécié, dépréciée, obsoleto, obsoleta, depreciado, descontinuado, verouderd, deprecato, deprecata,
        非推奨, 廃止, 弃用, 废弃, устарело, устарел, устарела""",
    REJECTED="""rejected, declined, withdrawn, abandoned, cancelled, canceled, dropped, denied, refused,
        decided against, abgelehnt, verworfen, zurückgezogen, rejeté, rejetée, refusé, refusée, rechazado, rechazada,
        rejeitado, rejeitada, afgewezen, verworpen, rifiutato, rifiutata, respinto, respinta, 却下, 不採用, 不承認,
        拒绝, 否决, отклонено, отклонён, отклонена""",
    PROPOSED="""proposed, proposal, draft, pending, open, review, discussion, in progress, wip, rfc, on hold, deferred,
        postponed, tbd, undecided, not started, not yet, awaiting, to be, new, vorgeschlagen, vorschlag, entwurf, offen,
        provisional, tentative, idea, last call, stagnant, submitted, exploring, consideration, comments, proposing,
        proposé, proposée, brouillon, en attente, propuesto, propuesta, borrador, pendiente, proposto, proposta,
        rascunho, pendente, voorgesteld, voorstel, concept, bozza, 提案, 下書き, 検討中, 保留, 承認待ち, 未承認, 提议,
        草案, 草稿, 待定, предложено, предложен, черновик, на рассмотрении""",
    COMPLETED="""done, complete, completed, implemented, released, shipped, umgesetzt, erledigt, terminé,
        implementado, implementada, implémenté, 完了, 完成""",
    ACTIVE="""accepted, approved, active, adopted, agreed, decided, final, closed, confirmed, current, amended,
        implementable, implementing, ratified, living, in force, in effect, locked, settled, finalized, finalised,
        akzeptiert, angenommen, beschlossen, entschieden, genehmigt, accepté, acceptée, approuvé, approuvée, adopté,
        adoptée, validé, validée, aceptado, aceptada, aprobado, aprobada, aceito, aceita, aceite, aprovado, aprovada,
        geaccepteerd, aanvaard, goedgekeurd, aangenomen, accettato, accettata, approvato, approvata, 承認, 採用, 採択,
        受理, 受け入れ, 決定, 接受, 通过, 采纳, 批准, принято, принят, принята, утверждено, одобрено""",
)
_NO_STATUS_AS_A_FOLDER = spellings(
    other="""proposal, proposta, propuesta, vorschlag, voorstel, 提案, rfc, review, discussion, concept, new, closed,
        current, 決定"""
)
_PARTLY = spellings(
    partly="""partly, partially, partial, mostly, largely, in part, part of, parts of, except, teilweise,
        partiellement, en partie,
        parcialmente, en parte, em parte, gedeeltelijk, deels, parzialmente, in parte, 一部, 部分, частично"""
)


def any_of(words: list[str]) -> str:
    """Returns a pattern for folded text, longest word first. Japanese and Chinese put no spaces around a word."""
    ordered = sorted(words, key=len, reverse=True)
    return "|".join(word if word[0] >= "\u3000" else rf"\b{word}\b" for word in ordered)


def words_for(*parts: str) -> list[str]:
    return [word for word, part in PARTS.items() if part in parts]


STATUS = re.compile(any_of(list(STATUSES)))
AUTHOR = re.compile(r"authors?(?: s)?|auteurs?|autor(?:en|es|e|i)?|作成者|作者|авторы?")
PARTLY = re.compile(any_of(list(_PARTLY)))


@lru_cache(maxsize=1024)
def part_named(label: str) -> str | None:
    """Returns the part that a heading, label or column names, ignoring numbers, emphasis and brackets."""
    label = re.sub(r"[(（][^()]*[)）]", "", label)
    whole, first = (
        PARTS.get(re.sub(r"^(?:\d+ |[ivx]+ )+", "", fold(words)))
        for words in (label, re.split(r" (?:and|und|et|y|e|en|и|&|/) ", label)[0])
    )
    # The first half is enough in a heading such as `Context & Scope`.
    return whole or (first if first in ("context", "decision", "options", "alternatives") else None)


def folder_status(name: str) -> str | None:
    """Returns the status that a folder such as `withdrawn` gives its records."""
    word = re.sub(r"^\d+ | (?:adrs?|rfcs?|proposals|decisions)$", "", fold(name))
    return None if word in _NO_STATUS_AS_A_FOLDER else STATUSES.get(word.replace("drafts", "draft"))


def is_stage_folder(name: str) -> bool:
    """Says whether records move into or out of such a folder as their status changes."""
    return folder_status(name) is not None or fold(name) in ("archive", "archived", "old", "current", "closed")
