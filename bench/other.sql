/* Queries on TPC-H's tables, of kinds that TPC-H lacks. Hive and DuckDB both run them as they stand. */

-- top per group
select count(*), sum(o_totalprice) from (
  select o_totalprice, rank() over (partition by o_custkey order by o_totalprice desc) as place from orders) ranked
where place <= 3;

-- running total
select max(total) from (
  select sum(l_quantity) over (partition by l_partkey order by l_shipdate) as total from lineitem) running;

-- moving maximum
select sum(highest) from (
  select max(o_totalprice) over (partition by o_clerk order by o_orderkey rows between 9 preceding and current row) as highest
  from orders) moving;

-- gaps
select count(*) from (
  select o_orderdate, lead(o_orderdate) over (partition by o_custkey order by o_orderdate) as following_day from orders) paired
where following_day = o_orderdate;

-- share of total
select max(part) from (
  select ps_supplycost / sum(ps_supplycost) over (partition by ps_suppkey) as part from partsupp) shares;

-- count distinct
select count(distinct l_extendedprice) from lineitem;

-- distinct by group
select o_orderpriority, count(distinct o_custkey), count(distinct o_clerk), count(*) from orders group by o_orderpriority;

-- distinct strings
select count(distinct o_comment) from orders;

-- string keys
select p_type, p_container, p_brand, count(*) as n from lineitem join part on l_partkey = p_partkey
group by p_type, p_container, p_brand order by n desc, p_type, p_container, p_brand limit 10;

-- string join
select count(*) from orders a join (select o_comment from orders where o_orderkey % 5 = 0) b on a.o_comment = b.o_comment;

-- string functions
select lower(substr(o_comment, 5, 2)) as pair, count(*) as n from orders
group by lower(substr(o_comment, 5, 2)) order by n desc, pair limit 10;

-- regex extract
select regexp_extract(ps_comment, '(bold|final|even) ([a-z]+)', 2) as word, count(*) as n from partsupp
group by regexp_extract(ps_comment, '(bold|final|even) ([a-z]+)', 2) order by n desc, word limit 10;

-- regex replace
select sum(length(regexp_replace(o_comment, '^[a-z]+ ', ''))) from orders;

-- like
select count(*) from lineitem where l_comment like '%ironic%' or l_comment like 'even%' or l_comment like '%ly';

-- json
select sum(cast(get_json_object(concat('{"id":', o_orderkey, ',"who":{"customer":', o_custkey, '}}'), '$.who.customer') as bigint))
from orders;

-- word count
select word, count(*) as n from (select explode(split(o_comment, ' ')) as word from orders) words
group by word order by n desc, word limit 10;

-- rollup
select o_orderstatus, o_orderpriority, year(o_orderdate), sum(o_totalprice) from orders
group by rollup (o_orderstatus, o_orderpriority, year(o_orderdate));

-- cube
select l_shipmode, l_shipinstruct, l_linenumber, avg(l_quantity) from lineitem group by cube (l_shipmode, l_shipinstruct, l_linenumber);

-- full join
select count(*), count(a.k), count(b.k) from (select l_orderkey as k from lineitem where l_linenumber = 5) a
full join (select o_orderkey as k from orders where o_totalprice > 150000) b on a.k = b.k;

-- intersect
select count(*) from (select l_partkey from lineitem where l_quantity = 1 intersect select ps_partkey from partsupp where ps_availqty < 2000) parts;

-- not in
select count(*) from part where p_partkey not in (select l_partkey from lineitem where l_discount = 0.1 and l_tax = 0);

-- look-up by key
select * from orders where o_orderkey = 4100001;

-- look-up by value
select l_orderkey, l_linenumber, l_comment from lineitem where l_partkey = 31337;

-- top rows
select * from orders order by o_totalprice desc, o_orderkey limit 20;

-- dates
select date_format(l_receiptdate, 'yyyy-MM') as month, count(*) from lineitem group by date_format(l_receiptdate, 'yyyy-MM');

-- statistics
select l_returnflag, stddev_samp(l_extendedprice), corr(l_quantity, l_extendedprice) from lineitem group by l_returnflag;
