"""Works out what files add to the graph."""

from pathlib import Path

from daemons.errors import BadInput
from daemons.formats.merge import Merger
from daemons.model.change import SetProperty
from daemons.model.fragment import Document, Fragment, Props, Ref
from daemons.model.vocabulary import CLAIM, PROPERTIES
from daemons.service.origins import Source


class Plan:
    """What some files add to what is known. Whatever the graph already says stays as it is."""

    def __init__(self, known: Fragment) -> None:
        self.new = Fragment()
        self.filled: list[SetProperty] = []
        self.sources: list[Source] = []
        self.errors: list[str] = []
        self.skipped: list[str] = []
        self._known, self._merger = known, Merger(known)
        self.whole = self._merger.fragment

    def add(self, source: Source) -> None:
        try:
            document = self._merger.settle(source.document)
        except BadInput as error:
            self.errors.append(str(error))
            return
        self.skipped += [f"{document.file}: {line}" for line in document.skipped]
        for ref, props in document.nodes.items():
            self._add_node(document, ref, props)
        for edge, props in document.edges.items():
            if edge not in self._known.edges:
                self.new.edges.setdefault(edge, props)
        self._merger.know(document)
        self.sources.append(Source(document, source.file_hash))

    def _add_node(self, document: Document, ref: Ref, props: Props) -> None:
        current = self.whole.nodes.get(ref)
        if current is None:
            origin = {"origin": f"{Path(document.file).name}: {document.places[ref]}"}
            self.new.nodes[ref] = props | origin if ref.label == CLAIM else dict(props)
            return
        for key in props.keys() & PROPERTIES[ref.label]:
            if key in current:
                if str(current[key]) != str(props[key]):
                    kept = f"{key} of {ref} stays {current[key]!r}, not {props[key]!r}"
                    self.skipped.append(f"{document.file}: {document.places[ref]}: {kept}")
            elif ref in self.new.nodes:
                self.new.nodes[ref][key] = props[key]
            else:
                self.filled.append(SetProperty(ref, key, None, props[key]))
