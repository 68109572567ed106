from .catalogue import draw as draw, topics as topics
from .exercise import Exercise as Exercise, Mark as Mark
