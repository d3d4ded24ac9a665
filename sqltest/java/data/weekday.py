import datetime
import sys

for line in sys.stdin:
    user, movie, rating, seconds = line.rstrip("\n").split("\t")
    day = datetime.datetime.fromtimestamp(int(seconds), datetime.timezone.utc).isoweekday()
    print(user, movie, rating, day, sep="\t")
