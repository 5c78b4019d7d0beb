// Runs in Chromium: a form of react-hook-form's with the widgets of Radix, MUI and cmdk. With `?page`, the form is
// not lent, and the page is. With `?both`, both are.

import Autocomplete from "@mui/material/Autocomplete";
import MenuItem from "@mui/material/MenuItem";
import TextField from "@mui/material/TextField";
import { Command } from "cmdk";
import { createApp } from "lendhand";
import { readPage } from "lendhand/dom";
import { AppProvider } from "lendhand/react";
import { useLentForm } from "lendhand/react-hook-form";
import { testAssistant } from "lendhand/testing";
import { Checkbox, Dialog, Popover, RadioGroup, Select, Slider, Switch } from "radix-ui";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Controller, useFieldArray, useForm } from "react-hook-form";

const test = globalThis as any;
const settings = new URLSearchParams(location.search);
const app = createApp({ page: settings.has("page") || settings.has("both") ? readPage() : undefined });
test.assistant = testAssistant(app);

const CITIES = ["Derby", "Leeds", "York"];

function Lent({ form }: any) {
  useLentForm(form);
  return null;
}

function Native({ form }: any) {
  const { register, control } = form;
  const { fields } = useFieldArray({ control, name: "items" });
  const guests = useFieldArray({ control, name: "guests" });
  const field = (name: string, render: (field: any) => any) => (
    <Controller control={control} name={name} render={({ field }) => render(field)} />
  );
  return (
    <>
      <input aria-label="Day" type="date" {...register("day")} />
      <input aria-label="At" type="time" {...register("at")} />
      <input aria-label="Paid on" type="date" {...register("paid", { valueAsDate: true })} />
      {field("due", ({ value }) => (
        <button type="button" aria-haspopup="dialog" aria-label="Due">
          {value.toDateString()}
        </button>
      ))}
      {field("depot", ({ value, onChange }) => (
        <select
          aria-label="Depot"
          value={value ?? ""}
          onChange={({ target }) => onChange(Number(target.value))}
        >
          <option value="" />
          {[...Array(80).keys()].map((at) => (
            <option key={at} value={at + 1}>{`Yard ${at + 1}`}</option>
          ))}
        </select>
      ))}
      <select aria-label="Floor" {...register("floor")}>
        <option>1</option>
        <option>2</option>
      </select>
      <select aria-label="Cities" multiple {...register("cities")}>
        {CITIES.map((city) => (
          <option key={city}>{city}</option>
        ))}
      </select>
      <input aria-label="Gift wrap" type="checkbox" value="wrap" {...register("extras")} />
      <input aria-label="Private" data-lendhand="ignore" {...register("private")} />
      <input aria-label="Code" maxLength={4} {...register("code")} />
      {fields.map(({ id }, at) => (
        <p key={id}>
          <input aria-label="Part" {...register(`items.${at}.part`)} />
          <input
            aria-label="Count"
            type="number"
            {...register(`items.${at}.count`, { valueAsNumber: true })}
          />
        </p>
      ))}
      {guests.fields.map(({ id }, at) => (
        <input key={id} aria-label="Born" type="date" {...register(`guests.${at}.born`)} />
      ))}
    </>
  );
}

function Searched({ value, onChange }: any) {
  const [isOpen, setOpen] = useState(false);
  const choose = (city: string) => {
    onChange(city === value ? "" : city);
    setOpen(false);
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger role="combobox" aria-label="Branch">
        {value || "Choose…"}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content>
          <Command>
            <Command.Input />
            <Command.List>
              {CITIES.map((city) => (
                <Command.Item key={city} onSelect={() => choose(city)}>
                  {city}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Widgets({ form: { control } }: any) {
  const field = (name: string, render: (field: any) => any) => (
    <Controller control={control} name={name} render={({ field }) => render(field)} />
  );
  const items = CITIES.map((city, at) => (
    <MenuItem key={city} value={at + 1}>
      {city}
    </MenuItem>
  ));
  return (
    <>
      {field("plan", ({ value, onChange }) => (
        <Select.Root defaultValue={value} onValueChange={onChange}>
          <Select.Trigger aria-label="Plan">
            <Select.Value placeholder="Choose a plan" />
          </Select.Trigger>
          <Select.Portal>
            <Select.Content>
              {["Basic", "Full"].map((plan) => (
                <Select.Item key={plan} value={plan[0] as string}>
                  <Select.ItemText>{plan}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Content>
          </Select.Portal>
        </Select.Root>
      ))}
      {field("news", ({ name, value, onChange }) => (
        <Switch.Root aria-label="News" name={name} checked={value} onCheckedChange={onChange}>
          {value ? "on" : "off"}
        </Switch.Root>
      ))}
      {field("terms", ({ name, value, onChange }) => (
        <Checkbox.Root aria-label="Terms" name={name} checked={value} onCheckedChange={onChange}>
          {value ? "yes" : "no"}
        </Checkbox.Root>
      ))}
      {field("size", ({ name, value, onChange }) => (
        <RadioGroup.Root aria-label="Size" name={name} value={value} onValueChange={onChange}>
          <RadioGroup.Item value="s">Small</RadioGroup.Item>
          <RadioGroup.Item value="l">Large</RadioGroup.Item>
        </RadioGroup.Root>
      ))}
      {field("volume", ({ value, onChange }) => (
        <Slider.Root
          max={10}
          value={[value]}
          onValueChange={([own]) => onChange(own)}
          style={{ display: "block" }}
        >
          <Slider.Thumb aria-label="Volume">▲</Slider.Thumb>
        </Slider.Root>
      ))}
      {field("branch", (own) => (
        <Searched value={own.value} onChange={own.onChange} />
      ))}
      {field("home", (own) => (
        <TextField select label="Home" sx={{ width: 120 }} {...own}>
          {items}
        </TextField>
      ))}
      {field("stops", (own) => (
        <TextField
          select
          label="Stops"
          sx={{ width: 120 }}
          slotProps={{ select: { multiple: true } }}
          {...own}
        >
          {items}
        </TextField>
      ))}
      {field("work", ({ value, onChange }) => (
        <Autocomplete
          options={CITIES}
          value={value || null}
          onChange={(_, city) => onChange(city)}
          renderInput={(input) => <TextField {...input} label="Work" />}
        />
      ))}
      {field("visits", ({ value, onChange }) => (
        <Autocomplete
          multiple
          options={CITIES}
          value={value}
          onChange={(_, cities) => onChange(cities)}
          renderInput={(input) => <TextField {...input} label="Visits" />}
        />
      ))}
      {field("note", (own) => (
        <TextField label="Note" {...own} />
      ))}
    </>
  );
}

const START = settings.has("native")
  ? {
      paid: null,
      due: new Date(2030, 0, 5),
      depot: null,
      floor: 1,
      cities: [],
      extras: [],
      items: [
        { id: 7, part: "Nut", count: 1 },
        { id: 8, part: "Bolt", count: 2 },
      ],
      guests: [],
    }
  : {
      plan: "",
      news: false,
      terms: false,
      size: "s",
      volume: 2,
      branch: "",
      home: "",
      stops: [],
      work: null,
      visits: [],
      note: "",
    };

function Form() {
  const form = useForm<any>({ defaultValues: START });
  test.held = form.getValues;
  if (settings.has("dialog"))
    return (
      <Dialog.Root defaultOpen>
        <Dialog.Content>
          <Dialog.Title>Plan</Dialog.Title>
          <Widgets form={form} />
          <button type="button">Save</button>
        </Dialog.Content>
      </Dialog.Root>
    );
  return (
    <form onSubmit={form.handleSubmit(() => (test.isSaved = true))}>
      {settings.has("native") ? <Native form={form} /> : <Widgets form={form} />}
      {!settings.has("page") && <Lent form={form} />}
      <button type="submit">Save</button>
    </form>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <AppProvider app={app}>
    <Form />
  </AppProvider>,
);
