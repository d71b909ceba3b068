package render

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/lists"
)

// fix writes what mends one cause. Each argument is the fixes of one of its findings.
func (p *printer) fix(ofEach ...[]command.Fix) {
	texts := p.fixTexts(ofEach)
	if len(texts) == 0 {
		return
	}
	if !p.Markdown {
		p.line(plain, "%sFix:", indent)
	}
	p.pasteable(indent+"  ", texts)
}

// pasteable writes lines that can be pasted into a shell as they stand: advice stays
// a comment when wrapped, and a command is never broken, even behind a #.
func (p *printer) pasteable(margin string, texts []command.Text) {
	if p.Markdown {
		p.markdown.commands(lists.Strings(texts))
		return
	}
	for _, text := range texts {
		switch text.Kind {
		case command.Runnable:
			p.line(strong, "%s%s", margin, text)
		case command.CommentedOut:
			p.line(plain, "%s%s", margin, text)
		case command.Sentence:
			p.prose(plain, margin+"# ", text.Words)
		}
	}
}

// fixTexts never leaves out a line that pasting one finding's fix would run, and never adds one.
func (p *printer) fixTexts(ofEach [][]command.Fix) []command.Text {
	if p.brief() {
		ofEach = lists.Map(ofEach, func(fixes []command.Fix) []command.Fix {
			return lists.Map(fixes, command.Fix.WithoutByHand)
		})
	}
	texts := p.foldComments(command.Merged(ofEach))
	if len(ofEach) == 1 || !p.counts(len(texts)) {
		return texts
	}
	more := fmt.Sprintf("That is for the first of %d. --verbose gives the fix for all.", len(ofEach))
	texts = append(command.Merged(ofEach[:1]), command.Text{Kind: command.Sentence, Words: more})
	return p.foldComments(append(texts, command.ForWholeControllers(slices.Concat(ofEach...))...))
}

// foldComments shortens each long run of commands that pasting would not run.
func (p *printer) foldComments(texts []command.Text) []command.Text {
	var kept []command.Text
	for len(texts) > 0 {
		run := slices.IndexFunc(texts, func(t command.Text) bool { return t.Kind != command.CommentedOut })
		if run < 0 {
			run = len(texts)
		}
		run = max(run, 1)
		shown := p.shown(run)
		kept, texts = append(kept, texts[:shown]...), texts[run:]
		if shown < run {
			kept = append(kept, command.Text{Kind: command.Sentence, Words: andMore(run - shown)})
		}
	}
	return kept
}
