"""Download files from a Hugging Face Hub repository, at one commit.

The user's token goes only to the Hub, or to the address in HF_ENDPOINT. It is dropped when a
download is redirected to another server, as large files are.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from token_almanac.config.base import Source
from token_almanac.core.errors import UserError
from token_almanac.core.globs import matches
from token_almanac.download import http, vocabularies
from token_almanac.download.selection import Files, below_fixed_folder

_GATED = "the repository is gated: accept its terms on the Hub, then set HF_TOKEN"
_OFFLINE = "HF_HUB_OFFLINE (or TRANSFORMERS_OFFLINE) is set, so the Hub was not asked: unset it"


@dataclass(frozen=True)
class Repository:
    commit: str
    files: list[str]
    licence: str


def look_up(source: Source, repo_type: str) -> Repository:
    """Ask the Hub for a repository's commit, files and licence. It is a "model" or a "dataset"."""
    from httpx2 import HTTPError
    from huggingface_hub import HfApi, errors

    try:
        info = HfApi().repo_info(
            source.address, repo_type=repo_type, revision=source.revision, timeout=http.TIMEOUT
        )
    except errors.HFValidationError:
        raise UserError("not a repository name; write it as OWNER/NAME") from None
    except errors.GatedRepoError:
        raise UserError(_GATED) from None
    except errors.RevisionNotFoundError:
        raise UserError(f"the repository has no revision {source.revision}") from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        missing = "no such repository (or it is private: set HF_TOKEN)"
        raise UserError(missing if status in (401, 403, 404) else f"HTTP {status}") from None
    except errors.OfflineModeIsEnabled:
        raise UserError(_OFFLINE) from None
    except HTTPError:
        raise UserError("could not reach the Hub") from None
    card = getattr(info, "card_data", None)
    return Repository(
        commit=str(info.sha),
        files=[file.rfilename for file in getattr(info, "siblings", None) or []],
        licence=_licence(card) if card else "",
    )


def _licence(card: Any) -> str:
    """Return the licences on a repository's card. For "other", use its `license_name`."""
    given = card.get("license") or []
    names = given if isinstance(given, list) else [given]
    custom = card.get("license_name")
    return ", ".join(str(custom if name == "other" and custom else name) for name in names)


def download(source: Source, repo_type: str, scratch: Path) -> tuple[Files, Source, str]:
    """Return the downloaded files, the source pinned to their commit, and the licence."""
    from huggingface_hub import hf_hub_url
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    repository = look_up(source, repo_type)
    patterns = source.files
    if not patterns and repo_type == "model":
        patterns = vocabularies.choose(repository.files)
    if not patterns:
        raise UserError("name the files to read with `files:`")
    folder, _ = below_fixed_folder(patterns)
    found = {}
    for index, member in enumerate(sorted(repository.files)):
        name = member[len(folder) :]
        if matches(member, patterns) and not matches(name, source.exclude):
            url = hf_hub_url(
                source.address, member, repo_type=repo_type, revision=repository.commit
            )
            found[name] = scratch / str(index)
            try:
                http.download(url, found[name], build_hf_headers())
            except UserError as error:
                refused = str(error) in ("HTTP 401", "HTTP 403")
                raise UserError(_GATED if refused else str(error)) from None
    if not found:
        raise UserError(f"no file matches {', '.join(patterns)}")
    pinned = source.model_copy(update={"revision": repository.commit, "files": patterns})
    return found, pinned, repository.licence
