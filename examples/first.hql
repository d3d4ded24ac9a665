-- Loads a CSV file, stores it as partitioned Parquet and asks three questions.
-- From the root of the repository:
--
--   hs2d sql -f examples/first.hql

CREATE DATABASE IF NOT EXISTS bikes;
USE bikes;

CREATE TABLE IF NOT EXISTS raw_trips (id int, station string, minutes int, fare decimal(6,2), started timestamp, note string)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
TBLPROPERTIES ('skip.header.line.count' = '1');

LOAD DATA LOCAL INPATH 'examples/trips.csv' OVERWRITE INTO TABLE raw_trips;

CREATE TABLE IF NOT EXISTS trips (id int, station string, minutes int, fare decimal(6,2), note string)
PARTITIONED BY (day date)
STORED AS PARQUET;

SET hive.exec.dynamic.partition.mode = nonstrict;
INSERT OVERWRITE TABLE trips PARTITION (day)
SELECT id, station, minutes, fare, note, to_date(started) FROM raw_trips;

SET hive.cli.print.header = true;

-- Takings by station.
SELECT station, count(*) AS trips, sum(fare) AS takings
FROM trips
GROUP BY station
ORDER BY takings DESC;

-- The longest trip of each day.
SELECT day, station, minutes
FROM (SELECT *, rank() OVER (PARTITION BY day ORDER BY minutes DESC) AS place FROM trips) ranked
WHERE place = 1
ORDER BY day;

-- The commonest words in riders' notes.
SELECT word, count(*) AS times
FROM trips LATERAL VIEW explode(split(note, ' ')) words AS word
WHERE length(word) > 3
GROUP BY word
ORDER BY times DESC, word
LIMIT 3;
