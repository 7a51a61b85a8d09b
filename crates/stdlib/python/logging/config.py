"""Setting up loggers from a dict or an INI file."""

import logging
import logging.handlers
import re
from pkgutil import resolve_name

from . import _output
from ._records import _lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Unready(Exception):
    """A handler refers to one that has yet to be made."""


def _forget_handlers() -> None:
    logging.shutdown()
    _output._handlers.clear()
    _output._handlerList.clear()


def _reset_unnamed_loggers(existing: Any, named: Any, disable: Any) -> None:
    """Loggers below a named one defer to it. The rest may be disabled."""
    for name, logger in existing.items():
        if name in named or not isinstance(logger, logging.Logger):
            continue
        if any(name.startswith(f"{parent}.") for parent in named):
            logger.level, logger.handlers, logger.propagate = logging.NOTSET, [], True
        else:
            logger.disabled = disable


def _copied(value: Any) -> Any:
    return {key: _copied(it) for key, it in value.items()} if isinstance(value, dict) else value


class ConvertingDict(dict):  # type: ignore[type-arg]
    """A dict from a configuration. Its references have been followed."""


class ConvertingList(list):  # type: ignore[type-arg]
    """The same for a list."""


class BaseConfigurator:
    """Follows a configuration's references. Objects that are made replace their descriptions in `config`."""

    importer = staticmethod(__import__)

    def __init__(self, config: Any) -> None:
        self.config = _copied(dict(config))

    def resolve(self, s: Any) -> Any:
        """The object with a dotted name."""
        try:
            if callable(s):
                return s
            self.importer(s.partition(".")[0].partition(":")[0])
            return resolve_name(s)
        except (ImportError, AttributeError) as error:
            raise ValueError(f"Cannot resolve {s!r}: {error}") from error

    def convert(self, value: Any) -> Any:
        """Follows every ext:// and cfg:// reference in a value."""
        if isinstance(value, dict):
            return ConvertingDict({key: self.convert(it) for key, it in value.items()})
        if type(value) in (list, tuple):
            return (ConvertingList if type(value) is list else tuple)(map(self.convert, value))
        if not isinstance(value, str) or not value.startswith(("ext://", "cfg://")):
            return value
        if value.startswith("ext"):
            return self.resolve(value[6:])
        if not re.fullmatch(r"\w+(\.\w+|\[[^][]*\])*", value[6:]):
            raise ValueError(f"Unable to convert {value[6:]!r}")
        found = self.config
        for index, name in re.findall(r"\[([^]]*)\]|(\w+)", value[6:]):
            is_number = index.isdigit() and (not isinstance(found, dict) or int(index) in found)
            found = found[int(index) if is_number else index or name]
        if isinstance(found, dict) and any(found is it for it in self.config.get("handlers", {}).values()):
            raise _Unready(value)
        return self.convert(found)

    def _build(self, factory: Any, options: Any) -> Any:
        made = self.resolve(factory)(**{key: it for key, it in options.items() if key.isidentifier()})
        for name, value in options.get(".", {}).items():
            setattr(made, name, value)
        return made

    def configure_custom(self, config: Any) -> Any:
        """Makes an object with the factory that `config["()"]` is or names."""
        return self._build(config["()"], self.convert(config))


class DictConfigurator(BaseConfigurator):
    """Carries out a configuration."""

    def _look_up(self, kind: str, name: Any, verb: str = "add") -> Any:
        if name not in self.config.get(f"{kind}s", ()):
            raise ValueError(f"Unable to {verb} {kind} {name!r}") from KeyError(name)
        if isinstance(found := self.config[f"{kind}s"][name], dict):
            raise _Unready(name)
        return found

    def _add_filters(self, owner: Any, options: Any) -> None:
        for it in options or ():
            owner.addFilter(it if callable(it) or hasattr(it, "filter") else self._look_up("filter", it))

    def configure_formatter(self, config: Any) -> Any:
        """Makes one formatter."""
        if "()" not in config:
            extra = {key: config[key] for key in ("validate", "defaults") if key in config}
            factory = self.resolve(config.get("class") or logging.Formatter)
            return factory(config.get("format"), config.get("datefmt"), config.get("style", "%"), **extra)
        try:
            return self._build(config["()"], config)
        except TypeError as error:
            if "'format'" not in str(error):
                raise
        return self._build(config["()"], {"fmt": config.pop("format"), **config})

    def configure_filter(self, config: Any) -> Any:
        """Makes one filter."""
        return self._build(config["()"], config) if "()" in config else logging.Filter(config.get("name", ""))

    def _queue_handler(self, kind: Any) -> Any:
        def make(
            queue: Any = "queue.Queue",
            handlers: Any = (),
            listener: Any = None,
            respect_handler_level: bool = False,
            **options: Any,
        ) -> Any:
            targets = [self._look_up("handler", name) for name in handlers]
            if isinstance(queue, dict):
                queue = self._build(queue["()"], queue)
            made = kind(self.resolve(queue)() if isinstance(queue, str) else queue, **options)
            listener = self._build(listener["()"], listener) if isinstance(listener, dict) else listener
            listener = self.resolve(listener or logging.handlers.QueueListener)
            made.listener = listener(made.queue, *targets, respect_handler_level=respect_handler_level)
            return made

        return make

    def configure_handler(self, config: Any) -> Any:
        """Makes one handler."""
        formatter, level, filters = (config.pop(key, None) for key in ("formatter", "level", "filters"))
        formatter = formatter and self._look_up("formatter", formatter, "set")
        if "()" not in config:
            config["()"] = kind = self.resolve(config.pop("class"))
            if issubclass(kind, logging.handlers.QueueHandler):
                config["()"] = self._queue_handler(kind)
            if issubclass(kind, logging.handlers.MemoryHandler):
                if "target" in config:
                    config["target"] = self._look_up("handler", config["target"], "set target")
                config["flushLevel"] = vars(logging)["_checkLevel"](config.get("flushLevel", logging.ERROR))
        handler = self._build(config["()"], config)
        if formatter:
            handler.setFormatter(formatter)
        if level is not None:
            handler.setLevel(level)
        self._add_filters(handler, filters)
        return handler

    def configure_logger(self, name: str, config: Any, incremental: bool = False) -> None:
        """Adjusts one logger."""
        logger = logging.getLogger(name)
        logger.disabled = False
        if config.get("level") is not None:
            logger.setLevel(config["level"])
        if config.get("propagate") is not None:
            logger.propagate = config["propagate"]
        if not incremental:
            logger.handlers = [self._look_up("handler", it) for it in config.get("handlers") or ()]
            self._add_filters(logger, config.get("filters"))

    def _make_all(self, kind: str, make: Any) -> None:
        section = self.config.get(f"{kind}s") or {}
        waiting, stalled = sorted(section), 0
        while waiting:
            name = waiting.pop(0)
            try:
                section[name], stalled = make(name, self.convert(section[name])) or section[name], 0
            except Exception as error:
                if not isinstance(error, _Unready) or (stalled := stalled + 1) > len(waiting):
                    raise ValueError(f"Unable to configure {kind} {name!r}") from error
                waiting.append(name)

    def _named_handler(self, name: str, config: Any) -> Any:
        handler = self.configure_handler(config)
        handler.name = name
        return handler

    def configure(self) -> None:
        """Carries out the whole configuration."""
        config, existing = self.config, dict(logging.Logger.manager.loggerDict)
        if "version" not in config:
            raise ValueError("dictionary doesn't specify a version")
        if config["version"] != 1:
            raise ValueError(f"Unsupported version: {config['version']}")
        if incremental := config.get("incremental", False):
            for name, options in config.get("handlers", {}).items():
                if not (handler := logging.getHandlerByName(name)):
                    raise ValueError(f"No handler found with name {name!r}")
                handler.setLevel(options.get("level") or handler.level)
        else:
            _forget_handlers()
            self._make_all("formatter", lambda _, options: self.configure_formatter(options))
            self._make_all("filter", lambda _, options: self.configure_filter(options))
            self._make_all("handler", self._named_handler)
            _reset_unnamed_loggers(
                existing, config.get("loggers") or {}, config.get("disable_existing_loggers", True)
            )
        self._make_all("logger", lambda name, options: self.configure_logger(name, options, incremental))
        try:
            if config.get("root"):
                self.configure_logger("", self.convert(config["root"]), incremental)
        except Exception as error:
            raise ValueError("Unable to configure root logger") from error


dictConfigClass = DictConfigurator


def dictConfig(config: Any) -> None:
    """Sets up logging from a dict."""
    with _lock:
        dictConfigClass(config).configure()


def _read(source: Any, defaults: Any, encoding: Any) -> Any:
    import configparser

    if isinstance(source, configparser.RawConfigParser):
        return source
    parser = configparser.ConfigParser(defaults)
    try:
        if hasattr(source, "readline"):
            parser.read_file(source)
        elif not parser.read(source, encoding):
            raise FileNotFoundError(f"{source} doesn't exist")
    except configparser.ParsingError as error:
        raise RuntimeError(f"{source} is invalid: {error}") from None
    if not parser.sections():
        raise RuntimeError(f"{source} is an empty file")
    return parser


def fileConfig(
    fname: Any, defaults: Any = None, disable_existing_loggers: bool = True, encoding: Any = None
) -> None:
    """Sets up logging from an INI file, whose `args`, `kwargs` and `defaults` are evaluated as code."""
    parser, scope = _read(fname, defaults, encoding), vars(logging) | {"handlers": logging.handlers}

    def names(text: str) -> list[str]:
        return text.replace(",", " ").split()

    def sections(kind: str) -> Any:
        return [(name, parser[f"{kind}_{name}"]) for name in names(parser[f"{kind}s"]["keys"])]

    def formatter(section: Any) -> Any:
        found = {
            key: section.get(key, raw=True) for key in ("format", "datefmt", "style", "class", "defaults")
        }
        return {key: eval(it, scope) if key == "defaults" else it for key, it in found.items() if it}

    def handler(section: Any) -> Any:
        name = section["class"]
        kind = eval(name, scope) if name.partition(".")[0] in scope else resolve_name(name)
        args, kwargs = eval(section.get("args", "()"), scope), eval(section.get("kwargs", "{}"), scope)
        options = {key: section[key] for key in ("level", "formatter") if section.get(key)}
        if target := section.get("target"):
            options["."] = {"target": f"cfg://handlers[{target}]"}
        return options | {"()": lambda: kind(*args, **kwargs)}

    def logger(section: Any) -> Any:
        propagate = bool(section.getint("propagate", 1))
        return {"level": section.get("level"), "handlers": names(section["handlers"]), "propagate": propagate}

    loggers = {it["qualname"]: logger(it) for name, it in sections("logger") if name != "root"}
    config = {"version": 1, "disable_existing_loggers": disable_existing_loggers, "loggers": loggers}
    config["formatters"] = {name: formatter(it) for name, it in sections("formatter")}
    config["handlers"] = {name: handler(it) for name, it in sections("handler")}
    dictConfig(config | {"root": logger(parser["logger_root"])})


DEFAULT_LOGGING_CONFIG_PORT = 9030


def listen(port: int = DEFAULT_LOGGING_CONFIG_PORT, verify: Any = None) -> Any:
    """A thread that, once started, applies the configurations that are sent to a local port."""
    from ._listening import Listener

    return Listener(port, verify)


def stopListening() -> None:
    """Ends the thread that `listen` gave."""
    from ._listening import Listener

    Listener.stop_all()
