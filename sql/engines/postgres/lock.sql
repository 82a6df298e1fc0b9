-- Shuts readers out of some tables. New readers queue behind a lock that is waited for, so it tries briefly and often.
do {{ ("
declare
    usual text := current_setting('lock_timeout');
begin
    perform set_config('lock_timeout', '200ms', true);
    for attempt in 1..60 loop
        begin
            lock table " ~ tables | join(', ') ~ " in access exclusive mode;
            exit;
        exception when lock_not_available then
            if attempt = 60 then raise; end if;
            perform pg_sleep(0.8);
        end;
    end loop;
    perform set_config('lock_timeout', usual, true);
end") | literal }}
