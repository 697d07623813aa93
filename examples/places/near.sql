-- Within 500 m of any point, by the haversine formula. The band of latitudes, which is a
-- little wider than 500 m, spares most pairs the formula.
EXISTS (
  SELECT 1 FROM points p
  WHERE p.latitude BETWEEN data.latitude - 0.005 AND data.latitude + 0.005
    AND 2 * 6371000 * asin(sqrt(
          pow(sin(radians(p.latitude - data.latitude) / 2), 2)
          + cos(radians(p.latitude)) * cos(radians(data.latitude))
            * pow(sin(radians(p.longitude - data.longitude) / 2), 2))) <= 500)
