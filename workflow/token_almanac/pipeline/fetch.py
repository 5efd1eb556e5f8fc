"""The job that brings every remote input into the cache, so that no later one needs the network."""

from typing import TYPE_CHECKING, Self

from token_almanac.config.base import Entry
from token_almanac.config.schema import INPUT_SECTIONS, Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.jobs.job import Input, Job, pin_entry
from token_almanac.sources.fetch import downloads, fetch, is_local

if TYPE_CHECKING:
    from token_almanac.jobs.project import Project
    from token_almanac.jobs.work import Work


def inputs_of(config: Config) -> list[Input[Entry]]:
    return [
        Input.model_construct(label=f"{section}.{name}", entry=entry)
        for section in INPUT_SECTIONS
        for name, entry in getattr(config, section).items()
    ]


class Fetch(Job):
    remote: Config

    @classmethod
    def of(cls, project: "Project") -> Self:
        sections = {
            section: {n: e for n, e in getattr(project.config, section).items() if not is_local(e)}
            for section in INPUT_SECTIONS
        }
        return cls(remote=Config().model_copy(update=sections))

    def outside(self) -> list[str]:
        return [each.state() for each in inputs_of(self.remote)]

    def run(self, work: "Work") -> None:
        from token_almanac.encodings.load import file_entry

        lines = []
        with downloads() as pool:
            for each in inputs_of(self.remote):
                entry = each.pinned()
                if wanted := file_entry(entry) if isinstance(entry, TokenizerEntry) else entry:
                    files = fetch(each.label, wanted, pool).files.values()
                    size = sum(path.stat().st_size for path in files)
                    work.log(f"{each.label}: {len(files):,} file(s), {size:,} bytes")
                if isinstance(entry, TokenizerEntry) and entry.chat:
                    label = f"{each.label}.chat"
                    fetch(label, pin_entry(label, entry.chat).entry, pool)
                lines.append(f"{entry.sha256}  {each.label}\n")
        work.output().write_text("".join(lines), "utf-8")
