-- Every row, typed, with the reason to reject it if there is one. This shop writes the month first.
SELECT order_id::INTEGER AS order_id,
       strptime(order_date, ['%Y-%m-%d', '%m/%d/%Y'])::DATE AS order_date,
       product,
       quantity::INTEGER AS quantity,
       translate(price, '$,', '')::DECIMAL(10, 2) AS price,
       CASE WHEN row_number() OVER (PARTITION BY order_id) > 1 THEN 'duplicate order'
            WHEN quantity IS NULL THEN 'missing quantity'
            WHEN quantity::INTEGER < 0 THEN 'negative quantity' END AS reason
FROM data
ORDER BY order_id, reason NULLS FIRST;
