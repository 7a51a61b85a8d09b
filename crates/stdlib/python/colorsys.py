"""Conversions between RGB and YIQ, HLS and HSV. Coordinates run from 0 to 1, but for I and Q."""

__all__ = ["hls_to_rgb", "hsv_to_rgb", "rgb_to_hls", "rgb_to_hsv", "rgb_to_yiq", "yiq_to_rgb"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    type Colour = tuple[float, ...]

# What I and Q add to each of red, green and blue: the inverse of the matrix in `rgb_to_yiq`.
_CHROMA = (
    (0.9468822170900693, 0.6235565819861433),
    (-0.27478764629897834, -0.6356910791873801),
    (-1.1085450346420322, 1.7090069284064666),
)


def rgb_to_yiq(r: float, g: float, b: float) -> Colour:
    """Luma and the two chroma signals of NTSC."""
    luma = 0.3 * r + 0.59 * g + 0.11 * b
    redness, blueness = r - luma, b - luma
    return luma, 0.74 * redness - 0.27 * blueness, 0.48 * redness + 0.41 * blueness


def yiq_to_rgb(y: float, i: float, q: float) -> Colour:
    """The nearest colour that RGB can show."""
    return tuple(min(max(y + per_i * i + per_q * q, 0.0), 1.0) for per_i, per_q in _CHROMA)


def _hue(*channels: float) -> float:
    high, low = max(channels), min(channels)
    lacks = [(high - channel) / (high - low) for channel in channels]
    strongest = channels.index(high)
    return (2 * strongest + lacks[strongest - 1] - lacks[strongest - 2]) / 6 % 1


def rgb_to_hls(r: float, g: float, b: float) -> Colour:
    """Hue, lightness and saturation."""
    high, low = max(r, g, b), min(r, g, b)
    if high == low:
        return 0.0, (high + low) / 2, 0.0
    return _hue(r, g, b), (high + low) / 2, (high - low) / (high + low if high + low <= 1 else 2 - high - low)


def hls_to_rgb(h: float, l: float, s: float) -> Colour:  # noqa: E741
    """The inverse of `rgb_to_hls`."""
    high = l * (1 + s) if l <= 0.5 else l + s - l * s
    low = 2 * l - high

    def channel(angle: float) -> float:
        if 1 / 6 <= angle < 0.5:
            return high
        return low + (high - low) * (angle if angle < 0.5 else max(2 / 3 - angle, 0)) * 6

    return tuple(channel((h + turn) % 1) for turn in (1 / 3, 0, -1 / 3)) if s else (l, l, l)


def rgb_to_hsv(r: float, g: float, b: float) -> Colour:
    """Hue, saturation and value."""
    high, low = max(r, g, b), min(r, g, b)
    return (0.0, 0.0, high) if high == low else (_hue(r, g, b), (high - low) / high, high)


def hsv_to_rgb(h: float, s: float, v: float) -> Colour:
    """The inverse of `rgb_to_hsv`."""
    sector = int(h * 6)
    along = h * 6 - sector
    # One channel's level in each sixth of the circle. The other two follow a third of a turn apart.
    levels = v, v * (1 - s * along), v * (1 - s), v * (1 - s), v * (1 - s * (1 - along)), v
    return tuple(levels[(sector - lag) % 6] for lag in (0, 2, 4)) if s else (v, v, v)
